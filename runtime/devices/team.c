#include "team.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

enum {
    /* Transfers come in bursts, and in a virtual machine a sleeping thread is slow to wake. */
    POLL_NANOSECONDS = 200000
};

typedef struct Request {
    void (*work)(void *);
    void *argument;
    int wanted; /* helpers */
    atomic_int working;
    struct Request *next;
} Request;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t work_offered, work_done;
    Request *requests;
    atomic_int is_quiet; /* no request wants a helper */
    pthread_t helpers[TEAM_MAX_THREADS - 1];
    int size;
    bool is_dismissed;
} Team;

#define EMPTY_TEAM                                                                                           \
    {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,                                                          \
     .work_offered = PTHREAD_COND_INITIALIZER,                                                               \
     .work_done = PTHREAD_COND_INITIALIZER}

static Team team = EMPTY_TEAM;

static long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

/* Gives 'value' a moment to become zero. */
static void poll_briefly(const atomic_int *value)
{
    long deadline = nanoseconds() + POLL_NANOSECONDS;
    while (*value != 0 && nanoseconds() < deadline)
        sched_yield();
}

/* Under the lock. Null if there is none yet. */
static Request *await_request(void)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        for (Request *request = team.requests; request; request = request->next)
            if (request->wanted > 0)
                return request;
        team.is_quiet = true;
        if (attempt == 0) {
            pthread_mutex_unlock(&team.lock);
            poll_briefly(&team.is_quiet);
            pthread_mutex_lock(&team.lock);
        }
    }
    if (!team.is_dismissed)
        pthread_cond_wait(&team.work_offered, &team.lock);
    return NULL;
}

static void *help(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&team.lock);
    while (!team.is_dismissed) {
        Request *request = await_request();
        if (!request)
            continue;
        request->wanted--;
        request->working++;
        pthread_mutex_unlock(&team.lock);
        request->work(request->argument);
        pthread_mutex_lock(&team.lock);
        if (--request->working == 0)
            pthread_cond_broadcast(&team.work_done);
    }
    pthread_mutex_unlock(&team.lock);
    return NULL;
}

static void forget_parents_team(void)
{
    team = (Team)EMPTY_TEAM;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parents_team);
}

/* No thread may sleep in code that dlclose unmaps. Transfers after this get no help. */
__attribute__((destructor)) static void dismiss_team(void)
{
    pthread_mutex_lock(&team.lock);
    team.is_dismissed = true;
    pthread_cond_broadcast(&team.work_offered);
    pthread_mutex_unlock(&team.lock);
    for (int i = 0; i < team.size; i++)
        pthread_join(team.helpers[i], NULL);
}

static void grow_team(int size)
{
    /* The program's signals belong to the program's threads. */
    sigset_t all, old;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    while (team.size < size && pthread_create(&team.helpers[team.size], NULL, help, NULL) == 0)
        team.size++;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}

static void offer(Request *request)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&team.lock);
    int wanted = request->wanted;
    if (team.size < wanted && !team.is_dismissed)
        grow_team(wanted);
    request->next = team.requests;
    team.requests = request;
    team.is_quiet = false;
    pthread_mutex_unlock(&team.lock);
    for (int i = 0; i < wanted; i++)
        pthread_cond_signal(&team.work_offered);
}

static void withdraw(Request *request)
{
    pthread_mutex_lock(&team.lock);
    Request **link = &team.requests;
    while (*link != request)
        link = &(*link)->next;
    *link = request->next;
    pthread_mutex_unlock(&team.lock);

    poll_briefly(&request->working);
    pthread_mutex_lock(&team.lock);
    while (request->working > 0)
        pthread_cond_wait(&team.work_done, &team.lock);
    pthread_mutex_unlock(&team.lock);
}

void gpcc_work_together(void (*work)(void *), void *argument, int threads)
{
    if (threads <= 1) {
        work(argument);
        return;
    }
    Request request = {.work = work, .argument = argument};
    request.wanted = (threads < TEAM_MAX_THREADS ? threads : TEAM_MAX_THREADS) - 1;
    offer(&request);
    work(argument);
    withdraw(&request);
}
