#include "level/acoustics/reverb/bake/transfers.h"

uint32_t transfer_sum_add(TransferSum *sum, uint32_t patch, Bands weights)
{
    while (sum->places.count <= patch) {
        ARRAY_PUSH(&sum->places, 0);
    }
    uint32_t *place = &sum->places.items[patch];
    if (*place < sum->row.count && sum->row.items[*place].patch == patch) {
        sum->row.items[*place] = transfer_to(patch, transfer_weights(sum->row.items[*place]) + weights);
    } else {
        *place = sum->row.count;
        ARRAY_PUSH(&sum->row, transfer_to(patch, weights));
    }
    return *place;
}

void transfer_sum_add_row(TransferSum *sum, const Transfers *row, float factor)
{
    for (const Transfer *transfer = row->items; transfer < END_OF(*row); transfer++) {
        transfer_sum_add(sum, transfer->patch, transfer_weights(*transfer) * factor);
    }
}

Transfers transfer_sum_take(TransferSum *sum, float factor)
{
    Transfers row = {NEW_ARRAY(Transfer, sum->row.count), sum->row.count, sum->row.count};
    for (uint32_t i = 0; i < row.count; i++) {
        row.items[i] = transfer_to(sum->row.items[i].patch, transfer_weights(sum->row.items[i]) * factor);
    }
    sum->row.count = 0;
    return row;
}

void transfer_sum_free(TransferSum *sum)
{
    ARRAY_FREE(&sum->row);
    ARRAY_FREE(&sum->places);
}

void transfers_free_rows(Transfers *rows, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_FREE(&rows[i]);
    }
    free(rows);
}
