// Rows of a sparse matrix whose columns are patches.
#pragma once

#include "base/memory.h"
#include "level/acoustics/bands.h"

// A weight for each band, with the patch in the spare lane: the solver reads little else.
typedef union Transfer {
    Bands packed;
    struct {
        float weights[BAND_COUNT];
        uint32_t patch;
    };
} Transfer;
typedef ARRAY(Transfer) Transfers;

static inline Transfer transfer_to(uint32_t patch, Bands weights)
{
    Transfer transfer = {weights};
    transfer.patch = patch;
    return transfer;
}

static inline Bands transfer_weights(Transfer transfer)
{
    return (Bands)((LaneMask)transfer.packed & (LaneMask){-1, -1, -1, 0});
}

// Sums a row. All zeroes is an empty one.
typedef struct TransferSum {
    Transfers row;
    IdArray places; // of each patch in the row, which is right only where the row agrees
} TransferSum;

// Returns the patch's place in the row.
uint32_t transfer_sum_add(TransferSum *sum, uint32_t patch, Bands weights);
void transfer_sum_add_row(TransferSum *sum, const Transfers *row, float factor);
// Returns the row, times `factor` and in no more memory than it needs, and starts the next.
Transfers transfer_sum_take(TransferSum *sum, float factor);
void transfer_sum_free(TransferSum *sum);

void transfers_free_rows(Transfers *rows, uint32_t count);
