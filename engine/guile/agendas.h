/* The items of agendas in Scheme, where each is (OWNER GROUP KEY ORDER VALUE DUE ALARM?).
 * DUE is #f for never. */
#ifndef RP_GUILE_AGENDAS_H
#define RP_GUILE_AGENDAS_H

#include "world/agenda.h"

#include <libguile.h>

rp_agenda_item rp_to_agenda_item(SCM owner, SCM group, SCM key, SCM order, SCM value,
                                 SCM due, SCM alarm);

/* A list of all of them. */
SCM rp_from_agenda(const rp_agenda *agenda);

#endif
