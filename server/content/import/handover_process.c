#include "content/import/handover.h"

#include "content/text/files.h"
#include "os/process.h"

// An importer that refused the file has said why.
static bool check_end(ProcessEnd end, bool has_answered, const char *path, Error *error)
{
    if (process_ran_out_of_time(end)) {
        return FAIL(error, "%s: the importer ran out of time; the file is damaged or far too heavy", path);
    }
    if (process_crash_text(end)) {
        return FAIL(error, "%s: the importer crashed on it (%s); the file is probably damaged, so export it again",
                    path, process_crash_text(end));
    }
    return end.status == 0 || has_answered ||
           FAIL(error, "%s: the importer ended with status %d; the file is probably damaged, so export it again", path,
                end.status);
}

bool handover_run(const char *path, const char *tool, Model *model, Error *error)
{
    int failure = file_access(path, R_OK);
    if (failure) {
        return FAIL(error, "%s: cannot be opened: %s", path, os_error_text(failure));
    }
    tool = tool ? tool : process_sibling_path(model->arena, "earshot");
    // Its standard error is dropped: that may quote the file, and would not be a line of our log.
    Process importer;
    const char *no_flag = *path == '-' ? text_format(model->arena, "./%s", path) : path;
    failure = process_start(&importer, (const char *[]){tool, "import", no_flag, NULL}, NULL, FILE_STDOUT);
    if (failure) {
        return FAIL(error, "%s: reading it takes the program %s, which cannot be run: %s", path, tool,
                    os_error_text(failure));
    }
    size_t size = 0;
    char *bytes = file_read_rest(importer.output, path, MODEL_MAX_BYTES, &size, error);
    bool read = check_end(process_finish(&importer), size > 0, path, error) && bytes &&
                handover_read(path, bytes, size, model, error);
    free(bytes);
    return read;
}
