/* Carrying out the deferred records (deferred.h). For the files of this folder alone.
 *
 * The outcome is that of one record after another, each of which adds a row to the end of a
 * table, and fills the row that it leaves with that table's last. But a run of records with
 * the same fate is done a column at a time, and no cell moves twice. */
#ifndef RP_FLUSH_H
#define RP_FLUSH_H

#include "world/deferred.h"

void rp_flush(rp_world *world);

#endif
