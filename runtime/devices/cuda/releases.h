/* Which of NVIDIA's drivers can load which PTX, for the message that asks for a newer one. */
#ifndef GPCC_DEVICES_CUDA_RELEASES_H
#define GPCC_DEVICES_CUDA_RELEASES_H

typedef struct {
    char text[64]; /* such as "release 580 or later" */
} DriverRelease;

/* With no 'ptx', it is for the PTX that this gpcc emits. */
DriverRelease gpcc_cuda_release_for(const char *ptx);

#endif
