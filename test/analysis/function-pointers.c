// Calls through pointers reach the functions whose addresses this file takes.
// RUN: %agree --exact %s
#include <math.h>
#include <stdio.h>

typedef struct {
    double (*function)(double, void *);
    void *parameters;
} Integrand;

static double square(double x) { return x * x; }
double cube(double x) { return x * x * x; }
static double logged(double x) { return fopen("log", "r") ? x : 0; }
static double scaled(double x, void *factor) { return x * *(double *)factor; }
static void negate(double *x) { *x = -*x; }
double (*const table[])(double) = {square, cube, logged};

static double trapezoids(double (*f)(double), double end)
{
    double sum = 0;
    for (int i = 0; i < 8; i++)
        sum += (*f)(end * i / 8);
    return sum;
}

static double inner(double x) { return trapezoids(&square, x); }

static void tabulate(double f(double), void (*finish)(double *), const Integrand *integrand, double *y)
{
#pragma gp offload
    for (int i = 0; i < 50; i++) {
        y[i] += f(i) + integrand->function(i, integrand->parameters);
        finish(&y[i]);
    }
}

int main(void)
{
    static double y[50];
    double factor = 3;
#pragma gp offload
    for (int i = 0; i < 50; i++) {
        double own = i;
        Integrand local = {scaled, &own};
        y[i] = trapezoids(inner, i) + trapezoids(sqrt, i) + local.function(2, local.parameters);
    }
    for (int which = 0; which < 2; which++)
        tabulate(table[which], negate, &(Integrand){scaled, &factor}, y);
    tabulate(sqrt, negate, &(Integrand){scaled, &factor}, y);
    for (int i = 0; i < 50; i++)
        printf("%a\n", y[i]);
}
