#include "world/encoding.h"

#include <math.h>
#include <stdlib.h>

rp_datum rp_datum_after_any(rp_datum datum) {
    for (size_t left = 1; left > 0; left--)
        switch (*datum.bytes) {
        case RP_TAG_FIXNUM:
        case RP_TAG_FLONUM:
            datum.bytes += RP_NUMBER_SIZE;
            break;
        case RP_TAG_STRING:
        case RP_TAG_SYMBOL:
        case RP_TAG_KEYWORD:
        case RP_TAG_BYTES:
        case RP_TAG_NUMBER:
            datum.bytes += RP_COUNT_SIZE + rp_datum_count(datum);
            break;
        case RP_TAG_VECTOR:
            left += rp_datum_count(datum);
            /* fall through */
        case RP_TAG_CHARACTER:
            datum.bytes += RP_COUNT_SIZE;
            break;
        case RP_TAG_PAIR:
            left++;
            /* fall through */
        case RP_TAG_ARRAY:
        case RP_TAG_WRITTEN:
            left++;
            datum.bytes++;
            break;
        case RP_TAG_SHARED:
        case RP_TAG_PROTOTYPE:
            datum.objects++;
            /* fall through */
        default:
            datum.bytes++;
        }
    return datum;
}

rp_datum rp_datum_element(rp_datum vector, uint32_t index) {
    if (!rp_datum_is(vector, RP_TAG_VECTOR) || index >= rp_datum_count(vector))
        return RP_FALSE_DATUM;
    rp_datum element = rp_datum_plus(vector, RP_COUNT_SIZE);
    while (index-- > 0)
        element = rp_datum_after(element);
    return element;
}

void rp_datum_buffer_free(rp_datum_buffer *buffer) {
    free(buffer->bytes);
    free(buffer->objects);
}

void rp_put_flonum(rp_datum_buffer *out, double number) {
    const double canonical = isnan(number) ? NAN : number;
    rp_put_tagged(out, RP_TAG_FLONUM, &canonical, sizeof canonical);
}

void rp_put_object(rp_datum_buffer *out, void *object) {
    out->objects = rp_reserve(out->objects, &out->object_capacity, out->object_count + 1,
                              sizeof object);
    out->objects[out->object_count++] = object;
}

void rp_put_span(rp_datum_buffer *out, rp_datum first, rp_datum end) {
    const size_t size = (size_t)(end.bytes - first.bytes);
    memcpy(rp_put_room(out, size), first.bytes, size);
    for (; first.objects != end.objects; first.objects++)
        rp_put_object(out, *first.objects);
}

rp_atom *rp_take_atom(rp_datum_buffer *buffer, rp_atoms *atoms, rp_allocator allocator,
                      bool interned) {
    rp_atom *atom;
    if (buffer->object_count) {
        const size_t padding = -buffer->size % sizeof(void *);
        const size_t size = buffer->object_count * sizeof(void *);
        memset(rp_put_room(buffer, padding), 0, padding);
        memcpy(rp_put_room(buffer, size), buffer->objects, size);
        atom = rp_intern_with_objects(atoms, buffer->bytes, buffer->size,
                                      (uint32_t)buffer->object_count, allocator);
    } else {
        atom =
            (interned ? rp_intern : rp_atom_uninterned)(atoms, buffer->bytes, buffer->size);
    }
    buffer->size = buffer->object_count = 0;
    return atom;
}
