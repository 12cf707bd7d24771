#include "sim/state.h"

// clang-format off
static const LoadBudget BUDGETS[STRAIN_MOST + 1] = {
    {UNLIMITED, UNLIMITED, UNLIMITED, 1},
    {16,         UNLIMITED, UNLIMITED, 1},
    {8,          128,        16,         0.75F},
    {4,          64,         8,          0.5F},
    {3,          24,         4,          0.35F},
    {2,          8,          2,          0.2F},
};
// clang-format on

const LoadBudget *strain_budget(int32_t strain)
{
    return &BUDGETS[strain];
}

int32_t sim_strain(const Sim *sim)
{
    return sim->strain;
}

bool apply_strain(Sim *sim, const StrainCommand *command, Error *error)
{
    (void)error;
    sim->strain = command->level;
    return true;
}
