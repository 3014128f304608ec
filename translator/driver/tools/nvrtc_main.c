/* gpcc-nvrtc: compiles CUDA with NVRTC, which is slow to load and so has a program of its own.

       gpcc-nvrtc cubin ARCHITECTURE INPUT OUTPUT [OPTION...]
       gpcc-nvrtc ptx ARCHITECTURE INPUT OUTPUT [OPTION...]

   ARCHITECTURE is 90 for sm_90. PTX is for the oldest architecture from there up that NVRTC knows. */
#include <nvrtc.h>
#include <stdlib.h>

#include "driver/files.h"
#include "driver/process.h"
#include "driver/words.h"
#include "support/arena.h"
#include "support/diagnostic.h"

enum {
    FIRST_OPTION = 5
};

static void check(nvrtcResult result)
{
    if (result != NVRTC_SUCCESS)
        internal_error((Location){0}, "NVRTC failed: %s", nvrtcGetErrorString(result));
}

static int choose_architecture(int wanted, bool may_be_newer)
{
    int count;
    check(nvrtcGetNumSupportedArchs(&count));
    int *supported = NEW_ARRAY(int, count);
    check(nvrtcGetSupportedArchs(supported)); /* in ascending order */
    List names = {0};
    for (int i = 0; i < count; i++) {
        if (supported[i] == wanted || (may_be_newer && supported[i] > wanted))
            return supported[i];
        list_append(&names, format("sm_%d", supported[i]));
    }
    int major;
    int minor;
    check(nvrtcVersion(&major, &minor));
    fail("CUDA %d.%d cannot compile for '--offload-arch=sm_%d'; it knows %s", major, minor, wanted,
         join(&names, ", "));
}

/* Options that only save time, where this NVRTC has them. */
static void add_shortcuts(List *options)
{
    int major;
    int minor;
    check(nvrtcVersion(&major, &minor));
    if (major > 12 || (major == 12 && minor >= 4))
        list_append(options, "--minimal");
    if (major > 12)
        list_append(options, "--no-cache"); /* its cache starts the GPU's driver */
}

static nvrtcProgram compile(const char *path, const List *options)
{
    const Text source = read_file(path);
    nvrtcProgram program;
    check(nvrtcCreateProgram(&program, text_string(&source), "kernels.cu", 0, NULL, NULL));
    const nvrtcResult result =
        nvrtcCompileProgram(program, options->count, (const char *const *)options->items);
    if (result == NVRTC_SUCCESS)
        return program;
    size_t size;
    check(nvrtcGetProgramLogSize(program, &size));
    char *log = arena_allocate(size + 1);
    check(nvrtcGetProgramLog(program, log));
    fprintf(stderr, "%s%s\n", log, nvrtcGetErrorString(result));
    exit(STATUS_INTERNAL_ERROR);
}

int main(int argc, char **argv)
{
    if (argc < FIRST_OPTION || !matches(argv[1], "ptx|cubin"))
        fail("gpcc-nvrtc is for gpcc's own use");
    const bool is_ptx = is_word(argv[1], "ptx");
    const int architecture = choose_architecture((int)strtol(argv[2], NULL, 10), is_ptx);
    List options = {0};
    ADD_WORDS(&options, format("--gpu-architecture=%s_%d", is_ptx ? "compute" : "sm", architecture));
    add_shortcuts(&options);
    add_words(&options, (const char *const *)argv + FIRST_OPTION);

    nvrtcProgram program = compile(argv[3], &options);
    size_t size;
    check(is_ptx ? nvrtcGetPTXSize(program, &size) : nvrtcGetCUBINSize(program, &size));
    char *image = arena_allocate(size);
    check(is_ptx ? nvrtcGetPTX(program, image) : nvrtcGetCUBIN(program, image));
    write_file(argv[4], image, size);
    check(nvrtcDestroyProgram(&program));
    return 0;
}
