typedef struct {
    int size;
    double *now, *next;
} Solver;

Solver *new_solver(int size);
void free_solver(Solver *solver);
void take_step(Solver *solver);
#pragma gp routine
void set_ends(Solver *solver, double value);
double probe(const Solver *solver, int at);
void log_step(int step);
