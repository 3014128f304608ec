/* What all devices share: the failure message and each thread's streams. */
#include "device.h"

#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

static _Thread_local char message[512];

const char *gpcc_device_message(void)
{
    return message;
}

bool gpcc_is_linked_statically(void)
{
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)getauxval(AT_PHDR);
    for (size_t i = 0; i < getauxval(AT_PHNUM); i++)
        if (segments[i].p_type == PT_INTERP)
            return false;
    return getauxval(AT_BASE) == 0;
}

DeviceStatus gpcc_device_fail(DeviceStatus status, const char *format, ...)
{
    char text[sizeof message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
    return status;
}

typedef struct OwnStream {
    DeviceStream *stream;
    struct OwnStream *next;
} OwnStream;

static _Thread_local OwnStream *own_streams;
static _Thread_local bool thread_is_ending;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static atomic_bool has_key;

static void destroy_own_streams(void *marker)
{
    /* Other destructors may still use the streams, so ask to be called again after them. */
    if (!thread_is_ending) {
        thread_is_ending = true;
        pthread_setspecific(key, marker);
        return;
    }
    while (own_streams) {
        OwnStream *own = own_streams;
        const Device *device = own->stream->device;
        if (device->operations->is_usable(device))
            device->operations->destroy_stream(own->stream);
        own_streams = own->next;
        free(own);
    }
}

static void create_key(void)
{
    has_key = pthread_key_create(&key, destroy_own_streams) == 0;
}

/* A thread that ends after dlclose must not call into this code. */
__attribute__((destructor)) static void delete_key(void)
{
    if (atomic_exchange(&has_key, false))
        pthread_key_delete(key);
}

DeviceStatus gpcc_thread_stream(Device *device, DeviceStream **stream)
{
    for (const OwnStream *own = own_streams; own; own = own->next) {
        if (own->stream->device == device) {
            *stream = own->stream;
            return DEVICE_OK;
        }
    }

    OwnStream *own = malloc(sizeof *own);
    if (!own)
        return gpcc_device_out_of_host_memory();
    DeviceStatus status = device->operations->create_stream(device, &own->stream);
    if (status != DEVICE_OK) {
        free(own);
        return status;
    }
    own->next = own_streams;
    own_streams = own;
    pthread_once(&key_once, create_key);
    if (has_key)
        pthread_setspecific(key, own);
    *stream = own->stream;
    return DEVICE_OK;
}
