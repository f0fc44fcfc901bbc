#include "support/fbx_file.h"

#include "io/fbx/document.h"
#include "io/text.h"
#include "support/bench.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

const char fbx_scene[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension: { FBXVersion: 7400 }\n"
    "GlobalSettings: { Properties70: { P: \"UnitScaleFactor\",\"\",\"\",\"\",100 P: "
    "\"TimeMode\",\"\",\"\",\"\",11 } }\n"
    "Objects: {\n"
    "Model: 1,\"Model::hips\",\"LimbNode\" { Properties70: { P: \"Lcl "
    "Scaling\",\"\",\"\",\"A\",1,2,1\n"
    " P: \"RotationPivot\",\"\",\"\",\"\",1,0,0 P: \"tint\",\"Color\",\"\",\"AU\",1,0.5,0 } }\n"
    "Model: 2,\"Model::arm\",\"LimbNode\" { Properties70: { P: \"InheritType\",\"\",\"\",\"\",2\n"
    " P: \"Lcl Translation\",\"\",\"\",\"A\",0,1,0 P: \"PreRotation\",\"\",\"\",\"\",0,0,45 } }\n"
    "Model: 3,\"Model::body\",\"Mesh\" { Properties70: { P: "
    "\"GeometricScaling\",\"\",\"\",\"\",-1,1,1 } }\n"
    "Model: 4,\"Model::eye\",\"Camera\" { }\n"
    "NodeAttribute: 5,\"NodeAttribute::\",\"Camera\" { Properties70: { P: "
    "\"FieldOfView\",\"\",\"\",\"A\",40 } }\n"
    "Geometry: 6,\"Geometry::skin\",\"Mesh\" {\n"
    " Vertices: *18 { a: 0,0,0,2,0,0,2,2,0,1,1,0,0,2,0,0,0,1 }\n"
    " PolygonVertexIndex: *8 { a: 0,1,2,3,-5,0,1,-6 }\n"
    " LayerElementNormal: 0 { MappingInformationType: \"ByPolygon\" Normals: *6 { a: "
    "0,0,1,0,-1,0 } }\n"
    " LayerElementUV: 0 { MappingInformationType: \"ByVertice\" ReferenceInformationType: "
    "\"IndexToDirect\"\n"
    "  UV: *4 { a: 0,0,1,1 } UVIndex: *6 { a: 0,1,0,1,0,1 } }\n"
    " LayerElementMaterial: 0 { MappingInformationType: \"ByPolygon\" Materials: *2 { a: 0,1 } "
    "}\n"
    " Shape: \"old\" { Indexes: *1 { a: 1 } Vertices: *3 { a: 1,0,0 } } }\n"
    "Deformer: 7,\"Deformer::\",\"Skin\" { }\n"
    "Deformer: 8,\"SubDeformer::\",\"Cluster\" { Indexes: *2 { a: 0,1 } Weights: *2 { a: 1,0.5 "
    "} }\n"
    "Deformer: 9,\"Deformer::\",\"BlendShape\" { }\n"
    "Deformer: 10,\"SubDeformer::smile\",\"BlendShapeChannel\" { DeformPercent: 25 FullWeights:"
    " *1 { a: 100 } }\n"
    "Geometry: 11,\"Geometry::smile\",\"Shape\" { Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,1 "
    "}\n"
    " Normals: *3 { a: 1,0,0 } }\n"
    "Material: 12,\"Material::cloth\",\"\" { }\n"
    "Texture: 13,\"Texture::\",\"\" { RelativeFilename: \"cloth.png\" }\n"
    "Video: 14,\"Video::\",\"Clip\" { Content: ,\"iVBO\",\"Rw0K\" }\n"
    "AnimationStack: 15,\"AnimStack::wave\",\"\" { }\n"
    "AnimationLayer: 16,\"AnimLayer::base\",\"\" { }\n"
    "AnimationLayer: 17,\"AnimLayer::more\",\"\" { Properties70: { P: "
    "\"Weight\",\"\",\"\",\"A\",50 } }\n"
    "AnimationCurveNode: 18,\"AnimCurveNode::R\",\"\" { }\n"
    "AnimationCurveNode: 19,\"AnimCurveNode::S\",\"\" { }\n"
    "AnimationCurve: 20,\"AnimCurve::\",\"\" { KeyTime: *3 { a: 0,11546539500,23093079000 }\n"
    " KeyValueFloat: *3 { a: 1,2,4 } KeyAttrFlags: *2 { a: 264,2 } KeyAttrRefCount: *2 { a: 1,2"
    " }\n"
    " KeyAttrDataFloat: *8 { a: 0,0,218434821,0,0,0,0,0 } Post-Extrapolation: { Type: M } }\n"
    "}\n"
    "Connections: {\n"
    "C: \"OO\",1,0 C: \"OO\",2,1 C: \"OO\",3,0 C: \"OO\",4,0 C: \"OO\",5,4 C: \"OO\",6,3 C: "
    "\"OO\",7,6 C: \"OO\",8,7\n"
    "C: \"OO\",2,8 C: \"OO\",9,6 C: \"OO\",10,9 C: \"OO\",11,10 C: \"OO\",12,3 C: "
    "\"OP\",13,12,\"DiffuseColor\"\n"
    "C: \"OO\",14,13 C: \"OO\",16,15 C: \"OO\",17,15 C: \"OO\",18,16 C: \"OO\",18,17 C: "
    "\"OO\",19,17\n"
    "C: \"OP\",18,1,\"Lcl Rotation\" C: \"OP\",19,1,\"Lcl Scaling\" C: "
    "\"OP\",18,10,\"DeformPercent\"\n"
    "C: \"OP\",20,18,\"d|X\" C: \"OP\",20,19,\"d|Y\"\n"
    "}\n";

const char bvh_motion[] =
    "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\n"
    "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
    "JOINT left arm\n{\nOFFSET 2 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
    "End Site\n{\nOFFSET 1 0 0\n}\n}\n}\n"
    "MOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0 0 0 0 0 0 0\n0 0 4 90 0 0 0 0 1e1\n";

typedef struct writer {
    rtk_fbx_document *source;
    RTK_ARRAY(uint8_t) bytes;
    size_t word;
    bool compressed;
} writer;

static void put(writer *self, const void *bytes, size_t size) {
    if (!rtk_array_reserve(NULL, &self->bytes, self->bytes.count + size))
        give_up("writing FBX", "out of memory");
    if (size)
        memcpy(self->bytes.items + self->bytes.count, bytes, size);
    self->bytes.count += size;
}

/* The tests run on little-endian machines. */
static void put_integer(writer *self, uint64_t number, size_t size) {
    put(self, &number, size);
}

/* Gives an array the type that Autodesk's tools do. Text has the bits of tangents as integers. */
static size_t pack_number(const rtk_fbx_record *record, double number, uint8_t *out, char *letter) {
    bool is_bits = rtk_fbx_is(record->name, "KeyAttrDataFloat");
    if (is_bits || rtk_text_after(record->name, "Index").data) {
        *letter = is_bits ? 'f' : 'i';
        memcpy(out, &(int32_t){(int32_t)number}, 4);
    } else if (rtk_fbx_is(record->name, "KeyValueFloat")) {
        *letter = 'f';
        memcpy(out, &(float){(float)number}, 4);
    } else if (rtk_fbx_is(record->name, "KeyTime")) {
        *letter = 'l';
        memcpy(out, &(int64_t){(int64_t)number}, 8);
    } else {
        *letter = 'd';
        memcpy(out, &number, 8);
    }
    return *letter == 'f' || *letter == 'i' ? 4 : 8;
}

static void put_array(writer *self, const rtk_fbx_record *record, const rtk_fbx_value *value) {
    rtk_fbx_numbers numbers = rtk_fbx_decode_text(self->source, value);
    char letter = 'd';
    uLong size = 0;
    for (size_t i = 0; i < numbers.count; i++)
        size += pack_number(record, numbers.items[i], (uint8_t *)numbers.items + size, &letter);
    uLong packed_size = compressBound(size);
    uint8_t *packed = rtk_fbx_scratch(self->source, uint8_t, packed_size);
    if (self->compressed)
        compress2(packed, &packed_size, (const uint8_t *)numbers.items, size, Z_BEST_SPEED);
    put(self, &letter, 1);
    put_integer(self, numbers.count, 4);
    put_integer(self, self->compressed, 4);
    put_integer(self, self->compressed ? packed_size : size, 4);
    if (self->compressed)
        put(self, packed, packed_size);
    else
        put(self, numbers.items, size);
    rtk_fbx_free_scratch(self->source);
}

/* An object starts with its id and its name. */
static bool is_object(const rtk_fbx_record *record) {
    return rtk_fbx_find_number(record, 0) && rtk_fbx_text(record, 1).size;
}

static void put_value(writer *self, const rtk_fbx_record *record, const rtk_fbx_value *value) {
    if (value->type == RTK_FBX_ARRAY) {
        put_array(self, record, value);
    } else if (value->type == RTK_FBX_NUMBER) {
        bool is_wide = is_object(record) || rtk_fbx_is(record->name, "C") ||
                       fabs(value->number.real) > INT32_MAX;
        put(self, !value->number.is_integer ? "D" : is_wide ? "L" : "I", 1);
        if (value->number.is_integer)
            put_integer(self, (uint64_t)value->number.integer, is_wide ? 8 : 4);
        else
            put(self, &value->number.real, 8);
    } else {
        /* An embedded image is raw bytes here, and any that start as a PNG does will do. */
        rtk_bytes text = rtk_fbx_is(record->name, "Content")
                             ? (rtk_bytes){(const uint8_t *)"\x89PNG\r\n", 6}
                             : value->bytes;
        put(self, "S", 1);
        put_integer(self, text.size, 4);
        put(self, text.data, text.size);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): it is as deep as the test's own file */
static void put_records(writer *self, const rtk_fbx_record *record) {
    static const uint8_t zeros[25];
    for (; record; record = record->next) {
        size_t header = self->bytes.count;
        put(self, zeros, 3 * self->word);
        put_integer(self, record->name.size, 1);
        put(self, record->name.data, record->name.size);
        size_t values = self->bytes.count;
        for (size_t i = 0; i < record->value_count; i++)
            put_value(self, record, &record->values[i]);
        uint64_t sizes[] = {0, record->value_count, self->bytes.count - values};
        if (record->children || is_object(record))
            put_records(self, record->children);
        sizes[0] = self->bytes.count;
        for (size_t i = 0; i < 3; i++)
            memcpy(self->bytes.items + header + i * self->word, &sizes[i], self->word);
    }
    put(self, zeros, 3 * self->word + 1);
}

rtk_bytes fbx_to_binary(const char *text, uint32_t version, bool compressed) {
    static const char magic[] = "Kaydara FBX Binary  \0\x1A";
    rtk_draft draft = {0};
    rtk_fbx_document source = {&draft, {(const uint8_t *)text, strlen(text)}};
    if (!rtk_fbx_parse(&source))
        give_up("writing FBX", source.error.message);
    writer self = {&source, .word = version >= 7500 ? 8 : 4, .compressed = compressed};
    put(&self, magic, sizeof magic);
    put_integer(&self, version, 4);
    put_records(&self, source.root.children);
    rtk_arena_free(&draft.arena);
    return (rtk_bytes){self.bytes.items, self.bytes.count};
}
