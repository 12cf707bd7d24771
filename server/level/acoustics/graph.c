#include "level/acoustics/graph.h"

struct AcousticGraph {
    uint32_t node_count;
};

bool acoustic_graph_bake(const Level *level, const BakeContext *context, Baked *baked, Error *error)
{
    (void)level;
    (void)error;
    *baked = (Baked){NEW(AcousticGraph), sizeof(AcousticGraph)};
    bake_report(context, "sound", 1);
    return true;
}

AcousticGraph *acoustic_graph_open(const LevelDef *def, const void *bytes, size_t size, Error *error)
{
    (void)def;
    (void)bytes;
    if (size != sizeof(AcousticGraph)) {
        error_set(error, "the acoustic graph has the wrong size");
        return NULL;
    }
    return NEW(AcousticGraph);
}

void acoustic_graph_close(AcousticGraph *graph)
{
    free(graph);
}
