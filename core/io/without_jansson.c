/* Takes the place of io/gltf and io/export in a build without Jansson. The library then has the
 * same functions, and they say what is missing. */
#include "io/draft.h"

#include <retake/io.h>

#ifdef RTK_NO_JANSSON

static rtk_status refuse(const char *what, rtk_error *error) {
    return rtk_fail(error, RTK_IO, "%s needs Jansson: build Retake with -DRETAKE_JANSSON=ON", what);
}

rtk_status rtk_read_gltf(rtk_draft *draft, rtk_bytes file, rtk_error *error) {
    (void)draft, (void)file;
    return refuse("glTF", error);
}

rtk_exporter_def rtk_exporter_default(void) {
    return (rtk_exporter_def){RTK_EXPORT_GLB, .rate = {30, 1}};
}

rtk_status rtk_exporter_create_with(const rtk_allocator *allocator, rtk_world *world,
                                    const rtk_exporter_def *def, rtk_exporter **out,
                                    rtk_error *error) {
    (void)def;
    return rtk_exporter_create(allocator, world, out, error);
}

rtk_status rtk_exporter_create(const rtk_allocator *allocator, rtk_world *world, rtk_exporter **out,
                               rtk_error *error) {
    (void)allocator, (void)world, (void)out;
    return refuse("export", error);
}

void rtk_exporter_destroy(rtk_exporter *exporter) {
    (void)exporter;
}

rtk_status rtk_exporter_capture(rtk_exporter *exporter, double time, rtk_error *error) {
    (void)exporter, (void)time;
    return refuse("export", error);
}

rtk_status rtk_exporter_save(rtk_exporter *exporter, const char *path, rtk_error *error) {
    (void)exporter, (void)path;
    return refuse("export", error);
}

const char *rtk_exporter_warning(const rtk_exporter *exporter, size_t index) {
    (void)exporter, (void)index;
    return NULL;
}

rtk_status rtk_world_export(const rtk_allocator *allocator, rtk_world *world, const char *path,
                            double seconds, rtk_error *error) {
    (void)allocator, (void)world, (void)path, (void)seconds;
    return refuse("export", error);
}

#endif
