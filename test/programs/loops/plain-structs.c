/* An array of padded structs with nested members, structs passed and returned by value,
   compound literals, and a loop that writes one field while reading another. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double x, y, z; } vec3;
typedef enum { LIGHT, HEAVY = 4 } kind_t;
typedef struct { char active; vec3 pos, acc; kind_t kind; float charge[2]; } body;
struct setup { int count; double softening; };

static vec3 minus(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static vec3 add_scaled(vec3 a, double s, vec3 b)
{
    a.x += s * b.x;
    a.y += s * b.y;
    a.z += s * b.z;
    return a;
}

static void accelerations(const struct setup cfg, body *b)
{
    vec3 d;
#pragma gp offload
    for (int i = 0; i < cfg.count; i++) {
        vec3 total = {0};
        for (int j = 0; j < cfg.count; j++) {
            d = minus(b[j].pos, b[i].pos);
            double r2 = d.x * d.x + d.y * d.y + d.z * d.z + cfg.softening;
            double mass = b[j].kind == HEAVY ? b[j].charge[1] : b[j].charge[0];
            if (b[j].active)
                total = add_scaled(total, mass / (r2 * sqrt(r2)), d);
        }
        b[i].acc = total;
    }
}

int main(void)
{
    struct setup cfg = {.count = 1009, .softening = 0.05};
    body *b = malloc(cfg.count * sizeof *b);
    double sum = 0;

#pragma gp offload
    for (int i = 0; i < cfg.count; i++)
        b[i] = (body){i % 11 != 0, {i % 10, i / 10 % 10, i / 100 + 0.01 * (i % 7)}, {0, 0, 0},
                      i % 3 ? LIGHT : HEAVY, {0.5f, 2.25f}};
    accelerations(cfg, b);
    for (int i = 0; i < cfg.count; i++)
        sum += (i % 47 + 1) * (fabs(b[i].acc.x) + 2 * fabs(b[i].acc.y) + 3 * fabs(b[i].acc.z));
    printf("acceleration %.10e\ncorner %.10e\n", sum, b[0].acc.x);
    free(b);
    return 0;
}
