/* The host code of a region: loops that go to the device together. */
#ifndef GPCC_BACKEND_HOST_REGIONS_H
#define GPCC_BACKEND_HOST_REGIONS_H

#include "backend/host/glue.h"
#include "lower/regions/regions.h"

/* Writes its functions, and files under its first statement the code that calls them. */
void write_region(Glue *glue, const Region *region);

#endif
