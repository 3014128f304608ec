#include "support/caller.h"

__thread int gpcc_program_errno;
__thread bool gpcc_is_in_runtime;
