/* A link: a connection to an MQTT broker, which never blocks its user. Games and monitors
 * talk through these.
 *
 * A thread of its own connects, and connects again for as long as the link is open. It
 * trades messages with the user through two bounded queues. A message arrives at most once
 * and in order, or is lost; telling which is for the protocol above. */
#ifndef RP_LINK_H
#define RP_LINK_H

#include "link/queue.h"

#include <stdbool.h>

enum { RP_LARGEST_PAYLOAD = 64 << 10 };

typedef struct rp_link rp_link;

typedef struct {
    const char *host;
    int port;
    const char *user, *password; /* or NULL */
    bool tls;
    const char *ca_file;    /* or NULL, for the system's authorities */
    const char *listens_to; /* topic filters, with a space between each two */
    const char *own_topic;  /* cleared by the broker when the link goes, however it goes */
    size_t most_out, most_in; /* messages that may wait */
} rp_link_options;

/* Returns NULL, with *ERROR set to a constant text, if the library refuses OPTIONS. */
rp_link *rp_link_open(const rp_link_options *options, const char **error);

/* Waits up to a second for queued messages to be sent, and frees LINK. */
void rp_link_close(rp_link *link);

/* Takes over MESSAGE, which is RP_TRANSIENT or RP_RETAINED. */
void rp_link_send(rp_link *link, rp_message *message);

/* As rp_queue_take(). Each connection begins with RP_CONNECTED, once the link is
 * listening. RP_DISCONNECTED comes when one fails, or for a new reason. */
rp_message *rp_link_receive(rp_link *link, int milliseconds);

/* As rp_queue_keep_latest(), for the messages that come. */
void rp_link_keep_latest(rp_link *link, const char *prefix);

/* How many messages the queues have lost since this was last asked. */
size_t rp_link_losses(rp_link *link);

#endif
