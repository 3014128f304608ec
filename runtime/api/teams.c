/* Marked loops that OpenMP's threads reach. Only programs built with -fopenmp link this file. */
#include "gpcc/runtime.h"
#include "support/settings.h"

/* <omp.h> comes with each compiler, and the linter has none. */
int omp_get_active_level(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
int omp_in_parallel(void);

void gpcc_meet_team(void)
{
    if (omp_get_num_threads() == 1)
        return;
    if (gpcc_in_scope | gpcc_resident)
        gpcc_escape(NULL, NULL, 0);
#pragma omp barrier
}

int gpcc_leads_team(void)
{
    return omp_get_thread_num() == 0;
}

int gpcc_is_in_team(void)
{
    return omp_in_parallel();
}

int gpcc_launch_for_team(int (*launch)(void **), void **arguments)
{
    if (omp_get_num_threads() == 1)
        return !omp_in_parallel() && launch(arguments);
    /* Another team may be at work on the same data. And the team's own run, against which GP_VERIFY would
       hold the launch, may rightly differ in what each thread keeps to itself. */
    gpcc_read_settings();
    if (omp_get_active_level() > 1 || gpcc_settings.verifies)
        return 0;

    int own = 0, *common = NULL;
#pragma omp single copyprivate(common)
    common = &own;
    /* Always the first thread, which so gets all the iterations of each loop, and keeps its device. */
    if (gpcc_leads_team())
        *common = launch(arguments);
    gpcc_meet_team();
    const int has_run = *common;
    gpcc_meet_team();
    return has_run;
}
