/* The threads that help with host tasks and with copies. They start at first need, and all the program's
   threads share them. With no room for more there are fewer, and a warning. */
#ifndef GPCC_DEVICES_THREAD_POOL_H
#define GPCC_DEVICES_THREAD_POOL_H

/* 'member' is 0 on the calling thread. A helper passes its own number, from 1, which stays the same from one
   call to the next; it is below 'threads' unless other threads are calling too. */
typedef void PoolWork(void *argument, int member);

/* Calls 'work' on this thread, and meanwhile on up to threads - 1 others, as far as they are free. Any one
   call must be able to do it all. Returns when all calls have. */
void gpcc_work_together(PoolWork *work, void *argument, int threads);

/* The same for the program's own code: each helper's stack holds what the caller's would, and helpers stay
   awake for longer, since a time loop will soon be back. */
void gpcc_compute_together(PoolWork *work, void *argument, int threads);

#endif
