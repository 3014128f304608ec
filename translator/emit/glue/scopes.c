#include "emit/glue/scopes.h"

void write_scopes(Glue *glue, const List *sites, const TranslateOptions *options)
{
    (void)options;
    FOR_EACH (const Site, site, *sites)
        write_call_site(glue, site->loop, site->directive, site->launch, site->is_open);
}
