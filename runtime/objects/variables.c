/* Finds global and static variables in the symbol table of the program or library that holds the runtime.
   A stripped file has none. */
#include "objects/objects.h"
#include "support/message.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static Ranges variables; /* sorted; neighbours touch, but stay apart */
static Range all_variables;

typedef struct {
    const char *bytes;
    size_t size;
    const struct dl_phdr_info *loaded;
} Image;

/* Null unless the file has 'count' items there. */
static const void *items_at(const Image *image, size_t offset, size_t count, size_t item_size)
{
    return offset <= image->size && count <= (image->size - offset) / item_size ? image->bytes + offset
                                                                                : NULL;
}

static void read_symbols(const Image *image, const ElfW(Shdr) * section)
{
    size_t count = section->sh_size / sizeof(ElfW(Sym));
    const ElfW(Sym) *symbols = items_at(image, section->sh_offset, count, sizeof *symbols);
    for (size_t i = 0; symbols && i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[i];
        if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || symbol->st_size == 0)
            continue;
        if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
            continue;
        uintptr_t begin = image->loaded->dlpi_addr + symbol->st_value;
        APPEND(&variables, (Range){begin, begin + symbol->st_size});
    }
}

static void read_sections(const Image *image)
{
    const ElfW(Ehdr) *header = items_at(image, 0, 1, sizeof *header);
    if (!header)
        return;
    /* The file may have been replaced since it was loaded. */
    size_t segment_count = image->loaded->dlpi_phnum;
    const ElfW(Phdr) *segments = items_at(image, header->e_phoff, segment_count, sizeof *segments);
    if (!segments || memcmp(segments, image->loaded->dlpi_phdr, segment_count * sizeof *segments) != 0)
        return;
    const ElfW(Shdr) *sections = items_at(image, header->e_shoff, header->e_shnum, sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        if (sections[i].sh_type == SHT_SYMTAB)
            read_symbols(image, &sections[i]);
    }
}

static bool holds_runtime(const struct dl_phdr_info *loaded)
{
    for (size_t i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        uintptr_t begin = loaded->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD &&
            holds((Range){begin, begin + segment->p_memsz}, (uintptr_t)&variables))
            return true;
    }
    return false;
}

static int read_if_ours(struct dl_phdr_info *loaded, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    if (!holds_runtime(loaded))
        return 0;
    int file = open(*loaded->dlpi_name ? loaded->dlpi_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 1;
    struct stat status;
    void *bytes = MAP_FAILED;
    if (fstat(file, &status) == 0)
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes != MAP_FAILED) {
        read_sections(&(Image){bytes, (size_t)status.st_size, loaded});
        munmap(bytes, (size_t)status.st_size);
    }
    return 1;
}

static void read_variables(void)
{
    dl_iterate_phdr(read_if_ours, NULL);
    gpcc_ranges_sort(&variables);
    size_t kept = 0;
    for (size_t i = 0; i < variables.count; i++) {
        Range variable = variables.items[i];
        if (kept > 0 && overlap(variables.items[kept - 1], variable))
            variables.items[kept - 1] = join(variables.items[kept - 1], variable);
        else
            variables.items[kept++] = variable;
        all_variables = join(all_variables, variable);
    }
    variables.count = kept;
}

Range gpcc_find_variable(uintptr_t address)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_variables);
    if (!holds(all_variables, address))
        return (Range){0};
    Range found = variables.items[gpcc_ranges_find(&variables, address)];
    return holds(found, address) ? found : (Range){0};
}
