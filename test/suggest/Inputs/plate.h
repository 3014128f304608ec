typedef struct {
    int side;
    double *heat, *next;
} Plate;

void relax(Plate *plate);
