/* Primitives for links to an MQTT broker. A link may be used from any one thread, until it
 * is closed. */
#include "link/link.h"

#include "guile/init.h"
#include "guile/primitives.h"

static scm_t_bits link_tag;

static rp_link *to_link(SCM handle) {
    scm_assert_smob_type(link_tag, handle);
    if (!SCM_SMOB_DATA(handle))
        rp_raise("that link has been closed", SCM_EOL);
    return (rp_link *)SCM_SMOB_DATA(handle);
}

static const char *optional_text(SCM text) {
    return scm_is_true(text) ? rp_dynwind_text(text) : NULL;
}

static SCM open_link(SCM host, SCM port, SCM user, SCM password, SCM tls, SCM ca_file,
                     SCM listens_to, SCM own_topic, SCM most_out, SCM most_in) {
    scm_dynwind_begin(0);
    const rp_link_options options = {.host = rp_dynwind_text(host),
                                     .port = scm_to_uint16(port),
                                     .user = optional_text(user),
                                     .password = optional_text(password),
                                     .tls = scm_is_true(tls),
                                     .ca_file = optional_text(ca_file),
                                     .listens_to = rp_dynwind_text(listens_to),
                                     .own_topic = rp_dynwind_text(own_topic),
                                     .most_out = scm_to_size_t(most_out),
                                     .most_in = scm_to_size_t(most_in)};
    const char *error;
    rp_link *link = rp_link_open(&options, &error);
    if (!link)
        rp_raise("cannot open a link to the broker: ~a",
                 scm_list_1(scm_from_utf8_string(error)));
    scm_dynwind_end();
    return scm_new_smob(link_tag, (scm_t_bits)link);
}

static SCM close_link(SCM handle) {
    rp_link_close(to_link(handle));
    SCM_SET_SMOB_DATA(handle, 0);
    return SCM_UNSPECIFIED;
}

static SCM send_bytes(SCM handle, SCM topic, SCM payload, SCM retained) {
    rp_link *link = to_link(handle);
    const size_t size = scm_c_bytevector_length(payload);
    scm_dynwind_begin(0);
    rp_link_send(link, rp_message_new(scm_is_true(retained) ? RP_RETAINED : RP_TRANSIENT,
                                      rp_dynwind_text(topic),
                                      SCM_BYTEVECTOR_CONTENTS(payload), size));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

typedef struct {
    rp_link *link;
    int milliseconds;
} reception;

static void *await_message(void *data) {
    const reception *wait = data;
    return rp_link_receive(wait->link, wait->milliseconds);
}

/* Returns #f, or a list of a message's kind, its topic and its bytes. */
static SCM receive(SCM handle, SCM milliseconds) {
    static const char *const kinds[] = {[RP_TRANSIENT] = "passing",
                                        [RP_RETAINED] = "retained",
                                        [RP_OVERSIZED] = "oversized",
                                        [RP_CONNECTED] = "connected",
                                        [RP_DISCONNECTED] = "trouble"};
    reception wait = {to_link(handle), scm_to_int(milliseconds)};
    rp_message *message = rp_link_receive(wait.link, 0);
    if (!message && wait.milliseconds > 0)
        message = scm_without_guile(await_message, &wait);
    if (!message)
        return SCM_BOOL_F;
    scm_dynwind_begin(0);
    scm_dynwind_free(message);
    SCM payload = rp_from_bytes(message->payload, message->size);
    SCM result = scm_list_3(scm_from_latin1_symbol(kinds[message->kind]),
                            scm_from_latin1_string(message->topic), payload);
    scm_dynwind_end();
    return result;
}

static SCM keep_latest(SCM handle, SCM prefix) {
    scm_dynwind_begin(0);
    rp_link_keep_latest(to_link(handle), rp_dynwind_text(prefix));
    scm_dynwind_end();
    return SCM_UNSPECIFIED;
}

static SCM losses(SCM handle) { return scm_from_size_t(rp_link_losses(to_link(handle))); }

void rp_init_link(void) {
    link_tag = scm_make_smob_type("link", 0);
    rp_define_constant("%largest-payload", RP_LARGEST_PAYLOAD);
    rp_define_primitives((const rp_primitive[]){{"%open-link", 10, open_link},
                                                {"%close-link!", 1, close_link},
                                                {"%link-send!", 4, send_bytes},
                                                {"%link-receive", 2, receive},
                                                {"%link-keep-latest!", 2, keep_latest},
                                                {"%link-losses", 1, losses},
                                                {0}});
}
