/* Starts the runtime's threads so that the program does not notice them. */
#ifndef GPCC_DEVICES_THREADS_H
#define GPCC_DEVICES_THREADS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* Threads that start between these two calls, such as a driver's, take none of the program's signals. Only
   those that a thread raises by its own fault stay open. */
sigset_t gpcc_block_signals(void);
void gpcc_restore_signals(const sigset_t *old);

/* The thread takes no such signal either, and may use all the process's cores. With no 'stack' it gets the
   C library's default. Returns false if there is no room for it. */
bool gpcc_start_thread(pthread_t *thread, void *(*run)(void *), void *argument, const stack_t *stack);

/* How far the calling thread's stack may grow: SIZE_MAX for no limit. */
size_t gpcc_own_stack_bytes(void);
/* Maps a stack with 'bytes' of room for a thread's frames. Only the pages that are used take memory. */
bool gpcc_map_stack(size_t bytes, stack_t *stack);
void gpcc_unmap_stack(const stack_t *stack);

#endif
