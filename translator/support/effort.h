/* Bounds the work of an analysis by counting it, so that the outcome is the same on every machine.

   The unit is a few nanoseconds. Bytes from the arena and searches of lists count by
   themselves, and other work is reported. Nothing is interrupted: whatever may take long asks what is left.
 */
#ifndef GPCC_SUPPORT_EFFORT_H
#define GPCC_SUPPORT_EFFORT_H

typedef enum {
    EFFORT_FULL,
    EFFORT_COARSE, /* half is gone: prefer a cheap answer, such as a check at run time */
    EFFORT_SPENT,  /* stop, with the safe answer or a refusal */
} Effort;

/* Reads GPCC_EFFORT, and ends the process if that is no positive number. */
void read_effort_factor(void);

/* A budget of size 1 is for the analysis of one loop. Outside any, effort is full. */
void begin_budget(double size);
void end_budget(void);
void spend_effort(long units);
/* It never rises within one budget. */
Effort effort_left(void);

#endif
