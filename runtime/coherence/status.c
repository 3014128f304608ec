#include "coherence/status.h"

#include "support/message.h"

void gpcc_report_range_fault(const struct gpcc_site *site, const char *array)
{
    if (array)
        gpcc_fatal(site,
                   "this loop reaches outside the memory that was found for '%s'" NOTE
                   "if an index is wrong, a build with -fno-gp -fsanitize=address will show where" NOTE
                   "if it is right, give the range in a clause, as in 'in(%s[start:count])' or 'inout(...)'",
                   array, array);
    gpcc_fatal(site, "this loop reaches outside the memory that was found for its arrays" NOTE
                     "give their ranges in a clause, as in 'in(a[start:count])'");
}

void gpcc_report_faults(const Status *status)
{
    for (size_t i = 0; i < status->watched_count; i++) {
        struct gpcc_fault fault = faults_of(status)[i];
        bool is_named = fault.value >= 0 && fault.value < MAX_NAMED_ARRAYS;
        if (fault.kind)
            gpcc_report_range_fault(status->watched[i].site,
                                    is_named ? status->watched[i].names[fault.value] : NULL);
    }
}
