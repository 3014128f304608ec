// A task's pieces cover its iterations and fold in order: also inside a parallel region and after a fork.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: env OMP_NUM_THREADS=5 %t
// RUN: env OMP_NUM_THREADS=9 OMP_THREAD_LIMIT=5 %t
#include "Inputs/harness.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_THREADS = 5
};

typedef struct {
    long begin, end;
} Span;

static void run(void **parameters, long begin, long end, long thread, void *result)
{
    long *reached = parameters[0];
    Span *span = result;
    EXPECT(thread < MAX_THREADS && reached[thread] <= begin && begin < end);
    EXPECT(span->begin == -1);
    reached[thread] = end;
    *span = (Span){begin, end};
}

static void combine(void *into, void *from)
{
    Span *whole = into;
    const Span *piece = from;
    EXPECT(whole->end == piece->begin);
    whole->end = piece->end;
}

static void check_task(long count, long flags)
{
    long reached[MAX_THREADS] = {0};
    Span whole = {0, 0};
    const Span identity = {-1, -1};
    const struct gpcc_task task = {run, GPCC_REDUCES | flags, count, (void *[]){reached}};
    const struct gpcc_call call = {
        .work = count, .result = {&whole, sizeof whole, combine}};
    MUST(gpcc_host_operations.run_task(&task, &call, &identity, gpcc_host_operations.task_threads()));
    EXPECT(whole.end == (flags & GPCC_FINISHES ? 1 : count));
}

static void check_tasks(int threads)
{
    EXPECT(gpcc_host_operations.task_threads() == threads);
    check_task(0, 0);
    for (long count = 1; count < 1L << 61; count *= 3) {
        check_task(count, 0);
        check_task(count, GPCC_USES_COPIES);
    }
    check_task(100, GPCC_FINISHES);
}

int main(void)
{
    check_tasks(MAX_THREADS);
#pragma omp parallel
    check_tasks(1);
    if (fork() == 0) {
        check_tasks(1);
        exit(0);
    }
    int status;
    EXPECT(wait(&status) > 0 && status == 0);
}
