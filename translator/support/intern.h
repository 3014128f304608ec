/* One address for each distinct string, so that a Map can be keyed by text. */
#ifndef GPCC_SUPPORT_INTERN_H
#define GPCC_SUPPORT_INTERN_H

/* The string must live as long as the arena. */
const char *intern(const char *string);

#endif
