/* Stands in for the assembler, and seals the object. The link may put a new object in its place, and must not
   if 'ld -r' or objcopy has made something else of it since. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/link_inputs.h"
#include "driver/object_file.h"
#include "driver/process.h"
#include "driver/steps.h"

static void seal(const char *path)
{
    const Bytes object = map_file(path);
    List records = {0};
    if (!split_records(find_section(object, RECORD_SECTION), &records) || records.count != 1)
        return;
    const Record *record = records.items[0];
    const uint64_t value = seal_for(object, record);
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0 ||
        pwrite(file, &value, sizeof value, seal_field(record).bytes - object.bytes) != sizeof value)
        fail("cannot write '%s': %s", path, strerror(errno));
    close(file);
}

int run_assemble_step(const List *command)
{
    const int status = run_command(command, (Streams){0});
    if (status == 0)
        seal(output_named_in(command));
    return status;
}
