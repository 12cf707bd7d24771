// How the entries that each node has so far differ from those that it had by then in the earlier bake.
#pragma once

#include "level/acoustics/bake/hub_cover.h"

typedef struct ChangedEntry {
    uint32_t rank; // one that is no longer a hub by now has a rank beyond all nodes
    uint32_t coarse;
    uint32_t hub; // among the changed ones, or NO_ID where it is new or gone
} ChangedEntry;

typedef ARRAY(ChangedEntry) ChangedEntries;

typedef struct ChangedHub {
    Tree earlier, tree;
} ChangedHub;

// What one node has gained, or lost.
typedef struct NodeChanges {
    ChangedEntries *entries;
    // In steps from a root: a search that gets there by a shorter way finds it as it was. From 0, any search may not.
    uint16_t *from;
} NodeChanges;

typedef struct HubChanges {
    const HubCover *cover;
    NodeChanges gains, losses;
    uint16_t *suspect_from; // the least `losses.from` of a node's neighbours, less the link; 0 where its links are new
    uint16_t *longest_links;
    bool *has_new_links;
    ARRAY(ChangedHub) hubs;
    uint32_t gone_count;
    uint16_t *unmatched; // scratch
} HubChanges;

HubChanges hub_changes_create(const HubCover *cover);
void hub_changes_free(HubChanges *changes);

void hub_changes_note_new_links(HubChanges *changes, uint32_t node);
// `tree` is of the hub that was entered last, or empty for one that has gone. `earlier` is empty for a new one.
void hub_changes_note(HubChanges *changes, Tree earlier, Tree tree);
