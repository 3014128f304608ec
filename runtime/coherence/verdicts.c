#include "coherence/verdicts.h"

#include "support/message.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* One loop may have a verdict for each colour of a mesh. */
    MOST_VERDICTS = 256,
    MOST_OLDER_BYTES = 512 << 20
};

size_t gpcc_find_verdict(const Verdicts *verdicts, const Verdict *question)
{
    for (size_t i = verdicts->count; i-- > 0;) {
        const Verdict *verdict = verdicts->items[i];
        if (verdict->site == question->site && verdict->is_on_device == question->is_on_device &&
            verdict->key.count == question->key.count &&
            memcmp(verdict->key.items, question->key.items, question->key.count) == 0)
            return i;
    }
    return verdicts->count;
}

void gpcc_free_shadows(Verdict *verdict)
{
    if (verdict->is_on_device)
        gpcc_retire_block(verdict->context, &verdict->block);
    else
        free(verdict->block.memory);
    free(verdict->shadows.items);
    verdict->block = (Block){0};
    verdict->shadows = (Shadows){0};
}

void gpcc_free_verdict(Verdict *verdict)
{
    gpcc_free_shadows(verdict);
    gpcc_free_saved(&verdict->inputs);
    free(verdict->key.items);
    free(verdict);
}

void gpcc_drop_verdict(Verdicts *verdicts, size_t index)
{
    gpcc_free_verdict(verdicts->items[index]);
    verdicts->count--;
    memmove(verdicts->items + index, verdicts->items + index + 1,
            (verdicts->count - index) * sizeof(Verdict *));
}

void gpcc_add_verdict(Verdicts *verdicts, Verdict *verdict)
{
    size_t bytes = 0;
    for (size_t i = verdicts->count, kept = 0; i-- > 0;) {
        bytes += verdicts->items[i]->block.size + verdicts->items[i]->inputs.capacity;
        kept++;
        /* Swapped pointers need two. */
        if (kept == MOST_VERDICTS || (kept > 1 && bytes > MOST_OLDER_BYTES))
            gpcc_drop_verdict(verdicts, i);
    }
    APPEND(verdicts, verdict);
}

void gpcc_forget_verdicts(Verdicts *verdicts, Range range)
{
    for (size_t i = verdicts->count; i-- > 0;) {
        const Verdict *verdict = verdicts->items[i];
        if (verdict->is_on_device &&
            (range.end == ADDRESS_LIMIT || gpcc_ranges_meet(&verdict->inputs.set, range)))
            gpcc_drop_verdict(verdicts, i);
    }
}

void gpcc_free_verdicts(Verdicts *verdicts)
{
    while (verdicts->count > 0)
        gpcc_drop_verdict(verdicts, verdicts->count - 1);
    free(verdicts->items);
}
