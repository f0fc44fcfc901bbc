/* All of Retake's C interface but for <retake/io.h>, <retake/take.h> and <retake/lua.h>, which
 * are libraries of their own. */
#ifndef RETAKE_RETAKE_H
#define RETAKE_RETAKE_H

#include <retake/animation.h>
#include <retake/base.h>
#include <retake/camera.h>
#include <retake/camera_components.h>
#include <retake/catalog.h>
#include <retake/character.h>
#include <retake/constraints.h>
#include <retake/detail.h>
#include <retake/divergence.h>
#include <retake/draw.h>
#include <retake/humanoid.h>
#include <retake/machines.h>
#include <retake/maths.h>
#include <retake/motion_matching.h>
#include <retake/nodes.h>
#include <retake/physics.h>
#include <retake/replay.h>
#include <retake/rewind.h>
#include <retake/rollback.h>
#include <retake/save.h>
#include <retake/sequence.h>
#include <retake/shots.h>
#include <retake/sound.h>
#include <retake/springs.h>
#include <retake/world.h>

#endif
