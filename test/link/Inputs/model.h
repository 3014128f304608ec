enum { N = 10000, STEPS = 10 };
extern double field[N];
void step(int time);
void look(int time);
