// The files in page/, as the build embeds them.
#pragma once

typedef struct PageFile {
    const char *path, *content_type, *text;
} PageFile;

// Ends with {0}.
extern const PageFile PAGE_FILES[];
