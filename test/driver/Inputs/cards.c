/* A stand-in for libcuda.so.1 with four cards of architecture CARD, none of which can load kernels.
   It says which card is taken. With START_ERROR, cuInit gives that error. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAJOR_ATTRIBUTE = 75,
    MINOR_ATTRIBUTE = 76,
    PTX_IS_TOO_NEW = 222
};

static int succeed(void)
{
    return 0;
}

static int setting(const char *name)
{
    const char *value = getenv(name);
    return value ? atoi(value) : 0;
}

static int initialize(void)
{
    return setting("START_ERROR");
}

static int count_cards(int *count)
{
    *count = 4;
    return 0;
}

static int get_card(int *card, int ordinal)
{
    *card = ordinal;
    return 0;
}

static int get_name(char *name, int size)
{
    snprintf(name, size, "Test Card");
    return 0;
}

static int get_attribute(int *value, int attribute)
{
    const int architecture = setting("CARD");
    *value = attribute == MAJOR_ATTRIBUTE   ? architecture / 10
             : attribute == MINOR_ATTRIBUTE ? architecture % 10
                                            : 32;
    return 0;
}

static int take_card(void **context, int card)
{
    fprintf(stderr, "card %d is taken\n", card);
    *context = context;
    return 0;
}

static int load_module(void)
{
    return PTX_IS_TOO_NEW;
}

static int describe_error(int error, const char **text)
{
    *text = "test error";
    return 0;
}

int cuGetProcAddress_v2(const char *name, void **function, int version, unsigned long flags, int *outcome)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"cuInit", initialize},
        {"cuGetErrorString", describe_error},
        {"cuDeviceGetCount", count_cards},
        {"cuDeviceGet", get_card},
        {"cuDeviceGetName", get_name},
        {"cuDeviceGetAttribute", get_attribute},
        {"cuDevicePrimaryCtxRetain", take_card},
        {"cuModuleLoadData", load_module},
    };
    *function = succeed;
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0)
            *function = functions[i].function;
    *outcome = 0;
    return 0;
}
