/* `world:sound`, and the lists of what is sounding and of the subtitles that are showing. */
#include "lua_bindings/sequence/bindings.h"

#include <retake/sound.h>

RTKL_STOCK_KIND(sound_kind, "sound")

static int create_sound(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_sound_def def = rtk_sound_default();
    rtkl_read_options(L, 2, world, sound_kind(), &def);
    rtk_id sound;
    rtkl_try(L, world, rtk_sound_create(world, &def, &sound));
    return rtkl_push_created(L, 2, world, sound);
}

static void push_sound(lua_State *L, rtk_world *world, const rtk_playing_sound *sound) {
    lua_createtable(L, 0, 10);
    rtkl_set_value(L, world, "source", rtk_object_value(sound->source));
    rtkl_set_value(L, world, "section", rtk_integer_value(sound->section));
    rtkl_set_value(L, world, "file", rtk_text_value(sound->file));
    rtkl_set_value(L, world, "target", rtk_object_value(sound->target.id));
    rtkl_set_number(L, "time", sound->time);
    rtkl_set_number(L, "from", sound->from);
    rtkl_set_number(L, "to", sound->to);
    rtkl_set_number(L, "rate", sound->rate);
    rtkl_set_number(L, "volume", sound->volume);
    rtkl_set_value(L, world, "loop", rtk_bool_value(sound->loop));
}

static int sounds(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    size_t count = 0, still = 0;
    rtkl_try(L, world, rtk_world_sounds(world, NULL, 0, &count));
    rtk_playing_sound *all = lua_newuserdatauv(L, count * sizeof *all, 0);
    rtkl_try(L, world, rtk_world_sounds(world, all, count, &still));
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && i < still; i++) {
        push_sound(L, world, &all[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static void push_subtitle(lua_State *L, rtk_world *world, const rtk_subtitle *subtitle) {
    lua_createtable(L, 0, 9);
    rtkl_set_value(L, world, "sequencer", rtk_object_value(subtitle->sequencer.id));
    rtkl_set_value(L, world, "section", rtk_integer_value(subtitle->section));
    rtkl_set_value(L, world, "text", rtk_text_value(subtitle->text));
    rtkl_set_text_if_any(L, "speaker", subtitle->speaker);
    rtkl_set_number(L, "time", subtitle->time);
    rtkl_set_number(L, "start", subtitle->start);
    rtkl_set_number(L, "stop", subtitle->stop);
    rtkl_set_number(L, "rate", subtitle->rate);
    rtkl_set_number(L, "weight", subtitle->weight);
}

static int subtitles(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    size_t count = 0, still = 0;
    rtkl_try(L, world, rtk_world_subtitles(world, NULL, 0, &count));
    rtk_subtitle *all = lua_newuserdatauv(L, count * sizeof *all, 0);
    rtkl_try(L, world, rtk_world_subtitles(world, all, count, &still));
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && i < still; i++) {
        push_subtitle(L, world, &all[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("sound", create_sound, "fun(options: retake.SoundOptions): retake.Sound",
                  "Starts a sound that plays once."),
    RTKL_FUNCTION("sounds", sounds, "fun(): retake.PlayingSound[]",
                  "What should be sounding now: sections of audio tracks, and one-shot sounds."),
    RTKL_FUNCTION("subtitles", subtitles, "fun(): retake.Subtitle[]",
                  "The subtitles that should be showing now."),
    {0},
};

void rtkl_open_sounds(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, sound_kind(), NULL);
}
