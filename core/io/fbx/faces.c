/* A geometry's faces, as triangles that share their vertices, grouped by material. */
#include "io/fbx/geometry.h"
#include "io/text.h"
#include "io/triangulate.h"

enum {
    MOST_MATERIAL_SLOTS = 65536,
    MOST_COMPARISONS = 16, /* A corner looks at this many of its point's vertices for its twin. */
    /* A corner costs this many steps, and more where its face is cut by searching for ears. */
    STEPS_PER_CORNER = 3,
    STEPS_PER_POLYGON_CORNER = 20,
    SEARCH_STEPS_PER_STEP = 4, /* The search's own steps are this much smaller than the file's. */
};

#define NO_VERTEX UINT32_MAX

typedef enum mapping { BY_CORNER, BY_POINT, BY_FACE, ALL_THE_SAME } mapping;

/* Normals, UVs or materials, which the file calls a layer element. */
typedef struct attribute {
    rtk_fbx_numbers values, indices;
    size_t width;
    mapping mapping;
} attribute;

typedef struct face {
    uint32_t first_corner, corner_count, slot;
    uint32_t next_in_slot; /* It is an index plus one, and zero ends the list. */
} face;

typedef struct slot {
    uint32_t first_face; /* It is an index plus one. */
    size_t corner_count, index_count;
} slot;

typedef struct vertex {
    rtk_vec3 normal;
    rtk_vec2 uv;
    uint32_t point, twin; /* The twin is the vertex that the same point had before this one. */
} vertex;

typedef struct face_reader {
    rtk_fbx_document *document;
    rtk_fbx_geometry *geometry;
    rtk_vec3 *points;
    uint32_t *corners; /* Each has the index of its point, and later of its vertex. */
    face *faces;
    uint32_t face_count, slot_count;
    attribute normals, uvs, materials;

    /* These hold the surface that is being made. */
    vertex *vertices;
    rtk_vec3 *positions;
    uint32_t vertex_count;
    uint32_t *last_vertex; /* Each point has the latest of its vertices. */
} face_reader;

static attribute read_attribute(face_reader *self, const char *element, const char *values,
                                const char *indices, size_t width) {
    const rtk_fbx_record *record = rtk_fbx_child(self->geometry->object->record, element);
    rtk_bytes by = rtk_fbx_text(rtk_fbx_child(record, "MappingInformationType"), 0);
    rtk_bytes reference = rtk_fbx_text(rtk_fbx_child(record, "ReferenceInformationType"), 0);
    attribute result = {rtk_fbx_array(self->document, record, values), .width = width};
    if (indices && rtk_text_starts(reference, "Index"))
        result.indices = rtk_fbx_array(self->document, record, indices);
    if (rtk_text_starts(by, "ByVert") || rtk_fbx_is(by, "ByControlPoint"))
        result.mapping = BY_POINT;
    else if (rtk_fbx_is(by, "ByPolygon"))
        result.mapping = BY_FACE;
    else if (rtk_fbx_is(by, "AllSame"))
        result.mapping = ALL_THE_SAME;
    return result;
}

/* Gives zeros where the file has no value or no finite one, as Maya leaves some UVs unmapped. */
static rtk_vec3 value_at(const face_reader *self, const attribute *from, uint32_t face_index,
                         uint32_t corner) {
    const size_t places[] = {
        [BY_CORNER] = corner, [BY_POINT] = self->corners[corner], [BY_FACE] = face_index, 0};
    size_t place = places[from->mapping];
    double index = (double)place;
    if (from->indices.count)
        index = place < from->indices.count ? from->indices.items[place] : -1;
    float numbers[3] = {0};
    for (size_t i = 0; i < from->width && rtk_fbx_is_index(index, from->values.count / from->width);
         i++)
        numbers[i] = (float)from->values.items[(size_t)index * from->width + i];
    rtk_vec3 value = {numbers[0], numbers[1], numbers[2]};
    return rtk_vec3_finite(value) ? value : RTK_ZERO;
}

static bool read_points(face_reader *self) {
    rtk_fbx_numbers given =
        rtk_fbx_array(self->document, self->geometry->object->record, "Vertices");
    size_t count = given.count / 3;
    self->points = rtk_fbx_scratch(self->document, rtk_vec3, count);
    self->last_vertex = rtk_fbx_scratch(self->document, uint32_t, count);
    if (!self->last_vertex)
        return false;
    for (size_t i = 0; i < count; i++) {
        const double *xyz = given.items + 3 * i;
        self->points[i] = (rtk_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
        if (!rtk_vec3_finite(self->points[i])) {
            self->points[i] = RTK_ZERO;
            rtk_fbx_warn(self->document, "mesh '%.100s': points that are not finite are put at 0",
                         self->geometry->object->name);
        }
        self->last_vertex[i] = NO_VERTEX;
    }
    self->geometry->point_count = (uint32_t)count;
    return true;
}

/* The last corner of each face has its index's bits inverted. */
static bool list_faces(face_reader *self) {
    const rtk_fbx_object *object = self->geometry->object;
    rtk_fbx_numbers given = rtk_fbx_array(self->document, object->record, "PolygonVertexIndex");
    size_t face_count = 1;
    for (size_t i = 0; i < given.count; i++)
        face_count += given.items[i] < 0;
    self->corners = rtk_fbx_scratch(self->document, uint32_t, given.count);
    self->faces = rtk_fbx_scratch(self->document, face, face_count);
    for (uint32_t i = 0, first = 0; self->faces && i < given.count; i++) {
        double point = given.items[i] < 0 ? -given.items[i] - 1 : given.items[i];
        if (!rtk_fbx_is_index(point, self->geometry->point_count))
            return rtk_fbx_fail(self->document, RTK_MALFORMED, object->record->name.data,
                                "mesh '%.100s': a face names point %.0f, but there are only %u",
                                object->name, point, self->geometry->point_count);
        self->corners[i] = (uint32_t)point;
        if (given.items[i] >= 0 && i + 1 < given.count)
            continue;
        float material = value_at(self, &self->materials, self->face_count, first).x;
        uint32_t slot_index =
            rtk_fbx_is_index(material, MOST_MATERIAL_SLOTS) ? (uint32_t)material : 0;
        self->slot_count = slot_index < self->slot_count ? self->slot_count : slot_index + 1;
        self->faces[self->face_count++] = (face){first, i + 1 - first, slot_index};
        first = i + 1;
    }
    return self->faces != NULL;
}

static uint32_t vertex_of(face_reader *self, uint32_t face_index, uint32_t corner) {
    uint32_t point = self->corners[corner];
    rtk_vec3 normal = value_at(self, &self->normals, face_index, corner);
    rtk_vec3 given_uv = value_at(self, &self->uvs, face_index, corner);
    /* Our UVs start at the image's top, as glTF's do. */
    rtk_vec2 uv = {given_uv.x, 1 - given_uv.y};
    uint32_t twin = self->last_vertex[point];
    for (int i = 0; twin != NO_VERTEX && i < MOST_COMPARISONS; i++) {
        const vertex *other = &self->vertices[twin];
        if (rtk_vec3_equal(other->normal, normal) && other->uv.x == uv.x && other->uv.y == uv.y)
            return twin;
        twin = other->twin;
    }
    self->vertices[self->vertex_count] = (vertex){normal, uv, point, self->last_vertex[point]};
    self->positions[self->vertex_count] = self->points[point];
    return self->last_vertex[point] = self->vertex_count++;
}

static void keep_vertices(face_reader *self, rtk_fbx_surface *surface) {
    uint32_t count = self->vertex_count;
    rtk_fbx_document *document = self->document;
    rtk_vec3 *positions = rtk_fbx_new(document, rtk_vec3, count);
    rtk_vec3 *normals = self->normals.values.count ? rtk_fbx_new(document, rtk_vec3, count) : NULL;
    rtk_vec2 *uvs = self->uvs.values.count ? rtk_fbx_new(document, rtk_vec2, count) : NULL;
    uint32_t *points = rtk_fbx_scratch(document, uint32_t, count);
    for (uint32_t i = 0; points && i < count; i++) {
        const vertex *v = &self->vertices[i];
        positions[i] = self->positions[i];
        points[i] = v->point;
        if (normals)
            normals[i] = v->normal;
        if (uvs)
            uvs[i] = v->uv;
        self->last_vertex[v->point] = NO_VERTEX;
    }
    surface->points = points;
    surface->mesh.vertex_count = count;
    surface->mesh.positions = positions;
    surface->mesh.normals = normals;
    surface->mesh.uvs = uvs;
}

static void cut_face(face_reader *self, const face *f, uint32_t *indices) {
    rtk_fbx_document *document = self->document;
    int64_t supply = SEARCH_STEPS_PER_STEP * (document->steps_left + 1), left = supply;
    if (!rtk_triangulate_within(&document->scratch.allocator, self->positions,
                                self->corners + f->first_corner, f->corner_count, indices, &left))
        rtk_fbx_out_of_memory(document);
    rtk_fbx_spend(document, (uint64_t)(supply - left) / SEARCH_STEPS_PER_STEP);
}

static void make_surface(face_reader *self, const slot *from, rtk_fbx_surface *surface) {
    rtk_fbx_document *document = self->document;
    self->vertex_count = 0;
    self->vertices = rtk_fbx_scratch(document, vertex, from->corner_count);
    self->positions = rtk_fbx_scratch(document, rtk_vec3, from->corner_count);
    uint32_t *indices = rtk_fbx_new(document, uint32_t, from->index_count);
    surface->mesh = rtk_mesh_default();
    surface->mesh.indices = indices;
    surface->mesh.index_count = (uint32_t)from->index_count;
    for (uint32_t at = from->first_face; at && rtk_fbx_ok(document);) {
        const face *f = &self->faces[at - 1];
        for (uint32_t i = f->first_corner; i < f->first_corner + f->corner_count; i++)
            self->corners[i] = vertex_of(self, at - 1, i);
        cut_face(self, f, indices);
        indices += 3 * (size_t)(f->corner_count - 2);
        at = f->next_in_slot;
    }
    keep_vertices(self, surface);
}

static void make_surfaces(face_reader *self) {
    rtk_fbx_geometry *geometry = self->geometry;
    rtk_fbx_spend(self->document, self->slot_count);
    slot *slots = rtk_fbx_scratch(self->document, slot, self->slot_count);
    size_t used = 0;
    for (uint32_t i = self->face_count; slots && i-- > 0;) {
        face *f = &self->faces[i];
        if (f->corner_count < 3)
            continue;
        uint64_t steps = f->corner_count > 4 ? STEPS_PER_POLYGON_CORNER : STEPS_PER_CORNER;
        rtk_fbx_spend(self->document, steps * f->corner_count);
        slot *to = &slots[f->slot];
        used += !to->first_face;
        f->next_in_slot = to->first_face;
        to->first_face = i + 1;
        to->corner_count += f->corner_count;
        to->index_count += 3 * (size_t)(f->corner_count - 2);
    }
    geometry->surfaces = rtk_fbx_new(self->document, rtk_fbx_surface, used);
    for (uint32_t i = 0; i < self->slot_count && rtk_fbx_ok(self->document); i++) {
        if (!slots[i].first_face)
            continue;
        rtk_fbx_surface *surface = &geometry->surfaces[geometry->surface_count++];
        surface->material_slot = i;
        make_surface(self, &slots[i], surface);
    }
}

void rtk_fbx_read_faces(rtk_fbx *fbx, rtk_fbx_geometry *geometry) {
    face_reader self = {&fbx->document, geometry};
    self.normals = read_attribute(&self, "LayerElementNormal", "Normals", "NormalsIndex", 3);
    self.uvs = read_attribute(&self, "LayerElementUV", "UV", "UVIndex", 2);
    self.materials = read_attribute(&self, "LayerElementMaterial", "Materials", NULL, 1);
    if (read_points(&self) && list_faces(&self))
        make_surfaces(&self);
}
