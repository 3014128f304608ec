/* The types of kernel parameters that the runtime fills in. Each mirrors a struct of gpcc/runtime.h. */
#ifndef GPCC_TARGET_DEVICE_TYPES_H
#define GPCC_TARGET_DEVICE_TYPES_H

#include "ir/type.h"

const Type *status_type(void); /* struct gpcc_status */
const Type *bounds_type(void); /* struct gpcc_bounds */
const Type *map_type(void);    /* struct gpcc_map */
const Type *marks_type(void);
const Type *copies_type(void); /* struct gpcc_copies */

/* One of the above by its field's name. */
const Field *device_field(const Type *type, const char *name);
/* One of the above, or the struct gpcc_span inside a map. */
bool is_device_type(const Type *type);

#endif
