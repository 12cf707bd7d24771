#include "plan/field.h"

#define COARSEST_M 0.8F
#define SAME_FLOOR_M 0.7F

typedef struct Field {
    const Grid *grid;
    const Storey *storey;
    const Gauge *gauge;
    float *values;
    uint32_t spent;
} Field;

// The cells round one, on the lattice that is already filled, that lie on the same floor.
typedef struct Neighbours {
    uint32_t count;
    float sum, least, most;
} Neighbours;

static Neighbours neighbours_of(const Field *field, uint32_t column, uint32_t row, uint32_t lattice)
{
    const Grid *grid = field->grid;
    float floor_m = field->storey->floor_m[row * grid->columns + column];
    Neighbours found = {.least = INFINITY};
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t x = (column + (corner & 1) * (lattice - 1)) / lattice * lattice;
        uint32_t z = (row + (corner >> 1) * (lattice - 1)) / lattice * lattice;
        uint32_t cell = z * grid->columns + x;
        if (x < grid->columns && z < grid->rows &&
            fabsf(field->storey->floor_m[cell] - floor_m) < SAME_FLOOR_M + grid->cell_m) {
            float value = field->values[cell];
            found =
                (Neighbours){found.count + 1, found.sum + value, min_f(found.least, value), max_f(found.most, value)};
        }
    }
    return found;
}

static float measure(Field *field, uint32_t cell)
{
    field->spent++;
    return field->gauge->measure(field->gauge->user, grid_centre(field->grid, cell, field->storey->floor_m[cell]));
}

static float value_between(Field *field, uint32_t column, uint32_t row, uint32_t stride)
{
    Neighbours around = neighbours_of(field, column, row, 2 * stride);
    bool has_edge = around.least == 0 && around.most > 0;
    bool agree = !has_edge && around.most - around.least <= field->gauge->tolerance;
    if (agree && around.count >= (stride > 2 ? 4 : 1)) {
        return around.sum / (float)around.count;
    }
    // A cell with no neighbour to go by is worth some overspending.
    if (field->spent < field->gauge->budget * (around.count > 0 ? 1 : 2)) {
        return measure(field, row * field->grid->columns + column);
    }
    return around.most;
}

static void fill_lattice(Field *field, uint32_t stride, bool is_first)
{
    const Grid *grid = field->grid;
    for (uint32_t row = 0; row < grid->rows; row += stride) {
        for (uint32_t column = 0; column < grid->columns; column += stride) {
            uint32_t cell = row * grid->columns + column;
            if (!isnan(field->storey->floor_m[cell]) && (is_first || (row | column) & stride)) {
                field->values[cell] = is_first ? measure(field, cell) : value_between(field, column, row, stride);
            }
        }
    }
}

uint8_t *field_measure(const Grid *grid, const Storey *storey, const Gauge *gauge)
{
    uint32_t cells = grid_size(grid);
    Field field = {grid, storey, gauge, .values = NEW_ARRAY(float, cells)};
    uint32_t coarsest = 1;
    while ((float)coarsest * grid->cell_m < COARSEST_M / 2 || cells / (coarsest * coarsest) > gauge->budget / 3) {
        coarsest *= 2;
    }
    for (uint32_t stride = coarsest; stride > 0; stride /= 2) {
        fill_lattice(&field, stride, stride == coarsest);
    }
    uint8_t *bytes = NEW_ARRAY(uint8_t, cells);
    for (uint32_t cell = 0; cell < cells; cell++) {
        bytes[cell] = (uint8_t)clamp_f(field.values[cell] + 0.5F, 0, UINT8_MAX);
    }
    free(field.values);
    return bytes;
}
