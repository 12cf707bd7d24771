-- Earshot's client SDK and server library for LuaJIT, and so for LÖVE. Copy this one file into your game.
--
--     local earshot = require("earshot").load("/full/path/to/libearshot.so")
--     local client = assert(earshot.create())
--     assert(client:connect("127.0.0.1", earshot.DEFAULT_PORT))
--
--     -- Each frame:
--     client:update(earshot.clock_s())
--     for event in client:events() do
--         if event.type == earshot.EVENT_SOUND then play(event.as.sound.sound, event.as.sound.hint) end
--     end
--     for actor in client:actors() do draw(actor) end
--     client:set_pose {at = {x, 0, z}, facing = {0, 0, -1}}
--     client:flush()
--
-- Names are C's without the prefix. <earshot/earshot.h> and <earshot/server.h> describe them, and README.md has what
-- differs.
local ffi = require("ffi")

local earshot = {}

---@class earshot.Text: ffi.cdata* a struct's array of characters: read it with earshot.text()

local C, S ---@type any, any the SDK, and the server library
C = setmetatable({}, {__index = function() error("call earshot.load() first", 3) end})
S = C

---Loads the C library, and returns this module. The server library is loaded from beside it, once it is first used.
---@param path string? the library's full path; without it, the system looks for "earshot"
function earshot.load(path)
    path = path or "earshot"
    C = ffi.load(path)
    S = setmetatable({}, {__index = function(_, name)
        S = ffi.load((path:gsub("earshot([^/\\]*)$", "earshot-server%1")))
        return S[name]
    end})
    return earshot
end

---@param characters earshot.Text
---@return string
function earshot.text(characters)
    return ffi.string(characters)
end

-- ---- Structs ----

---@param field any
local function is_text(field)
    return type(field) == "cdata" and not tostring(ffi.typeof(field)):find("*", 1, true) -- and not a pointer to one
end

-- The FFI's own initialisers would skip a misspelt key, and cut a long text short.
---@param target any
---@param fields table
local function assign(target, fields)
    for key, value in pairs(fields) do
        if type(value) == "table" and value[1] == nil then
            assign(target[key], value)
        elseif type(value) == "string" and is_text(target[key]) and #value >= ffi.sizeof(target[key]) then
            error(("'%s' holds at most %d bytes"):format(key, ffi.sizeof(target[key]) - 1), 0)
        else
            target[key] = value
        end
    end
end

local SIZED = true

---@param name string
---@param sized boolean?
---@return fun(fields: table?): any
local function constructor(name, sized)
    local ctype, size = ffi.typeof(name), ffi.sizeof(name)
    return function(fields)
        local value = ffi.new(ctype) ---@type any
        if type(fields) == "cdata" or fields and fields[1] then
            value = ffi.new(ctype, fields)
        elseif fields then
            assign(value, fields)
        end
        if sized then
            value.size = size
        end
        return value
    end
end

---@param construct fun(fields: table): any
---@param value any a struct, a table of its fields, or nil
local function struct(construct, value)
    return type(value) == "table" and construct(value) or value
end

---@param item string a C type
---@param items any a list, an array from ffi.new, or nil
---@return ffi.cdata*?, integer
local function array(item, items)
    if type(items) == "table" then
        return ffi.new(item .. "[?]", #items, items), #items
    end
    return items, items and ffi.sizeof(items) / ffi.sizeof(item) or 0
end

-- ---- Results ----

---@generic T
---@param status integer
---@param value T
---@param reason earshot.Reason?
---@return T?, string? why, integer? status
local function outcome(status, value, reason)
    if status == 0 then
        return value
    end
    return nil, ffi.string(reason and reason.text or C.earshot_status_text(status)), status
end

-- Asks how much room a call needs, and then for its bytes.
---@param write fun(bytes: ffi.cdata*?, capacity: integer, length: ffi.cdata*): integer
---@param reason earshot.Reason?
---@return string?, string? why, integer? status
local function written(write, reason)
    local length = ffi.new("uint32_t[1]")
    write(nil, 0, length)
    local bytes = ffi.new("uint8_t[?]", length[0])
    local status = write(bytes, length[0], length)
    return outcome(status, status == 0 and ffi.string(bytes, length[0]) or nil, reason)
end

---@param pointer ffi.cdata*
---@return string?
local function optional_text(pointer)
    return pointer ~= nil and ffi.string(pointer) or nil
end

-- ---- Handles. The garbage collector destroys one that you do not, and any order will do. ----

---@class earshot.Handle
---@field package handle ffi.cdata*?
---@field package release fun(handle: ffi.cdata*)

---Later calls fail with INVALID_ARGUMENT.
---@param self earshot.Handle
local function destroy(self)
    if self.handle then
        self.release(ffi.gc(self.handle, nil))
        self.handle = nil
    end
end

---@class earshot.Client: earshot.Handle
local Client = {destroy = destroy}
---@class earshot.Level: earshot.Handle
local Level = {destroy = destroy}
---@class earshot.Server: earshot.Handle
local Server = {destroy = destroy}
---@class earshot.Probe: earshot.Handle
local Probe = {destroy = destroy}
Client.__index, Level.__index, Server.__index, Probe.__index = Client, Level, Server, Probe

-- C may call back into Lua only from interpreted code, and an error must not unwind through it.
---@param class table
---@param log fun(level: integer, text: string)?
---@return ffi.cb*?
local function log_hook(class, log)
    for _, method in pairs(log and class or {}) do
        if type(method) == "function" then
            jit.off(method, true)
        end
    end
    return log and ffi.cast("void (*)(void *, uint32_t, const char *)", function(_, level, text)
        pcall(log, level, ffi.string(text))
    end) --[[@as ffi.cb*?]]
end

---@param class table
---@param handle ffi.cdata*
---@param c_destroy fun(handle: ffi.cdata*)
---@param hook ffi.cb*?
---@return any
local function own(class, handle, c_destroy, hook)
    local function release(owned)
        c_destroy(owned)
        if hook then
            hook:free()
        end
    end
    jit.off(release)
    return setmetatable({handle = ffi.gc(handle, release), release = release}, class)
end

---@param options table? an earshot.Options, or its fields
---@param log fun(level: integer, text: string)? must not call the SDK
---@return earshot.Client?, string? why, integer? status
function earshot.create(options, log)
    local settings, made, hook = earshot.Options(options), ffi.new("EarshotClient *[1]"), log_hook(Client, log)
    settings.log = hook or settings.log
    local status = C.earshot_create_0_2(settings, made)
    return outcome(status, own(Client, made[0], C.earshot_destroy, hook))
end

---@param def table? the fields of an earshot.LevelDef. Its hooks are called from other threads, so they cannot be Lua.
---@return earshot.Level?, string? why, integer? status
function earshot.level_create(def)
    local made, reason = ffi.new("EarshotLevel *[1]"), earshot.Reason()
    local status = S.earshot_level_create(earshot.LevelDef(def), made, reason)
    return outcome(status, own(Level, made[0], S.earshot_level_destroy), reason)
end

---@param level earshot.Level
---@param def table? those fields of an earshot.ServerDef that differ from the defaults
---@param log fun(level: integer, text: string)? must not call the SDK
---@return earshot.Server?, string? why, integer? status
function earshot.server_create(level, def, log)
    local settings, made, reason = assert(earshot.server_defaults()), ffi.new("EarshotServer *[1]"), earshot.Reason()
    assign(settings, def or {})
    local hook = log_hook(Server, log)
    settings.log = hook or settings.log
    local status = S.earshot_server_create(level.handle, settings, made, reason)
    return outcome(status, own(Server, made[0], S.earshot_server_destroy, hook), reason)
end
jit.off(earshot.server_create)

---@param level earshot.Level one that is ready
---@return earshot.Probe?, string? why, integer? status
function earshot.probe_create(level)
    local made = ffi.new("EarshotProbe *[1]")
    local status = S.earshot_probe_create(level.handle, made)
    return outcome(status, own(Probe, made[0], S.earshot_probe_destroy))
end

-- ---- Clients ----

---Takes each waiting event. As in the loops below, one struct is filled over and over: copy what you keep.
---@return fun(): earshot.Event?
function Client:events()
    local event = earshot.Event()
    return function()
        return (self:poll(event))
    end
end

---@param client earshot.Client
---@param read fun(client: earshot.Client, index: integer, item: any): any
---@return fun(): any
local function each(client, read)
    local index, item = -1, nil
    return function()
        index = index + 1
        item = read(client, index, item)
        return item
    end
end

---@return fun(): earshot.Actor?
function Client:actors() return each(self, self.actor_at) end
---@return fun(): earshot.Hint?
function Client:hints() return each(self, self.hint_at) end
---@return fun(): earshot.Meter?
function Client:meters() return each(self, self.meter_at) end
---@return fun(): earshot.Belief?
function Client:beliefs() return each(self, self.belief_at) end
---@return fun(): earshot.Intent?
function Client:intents() return each(self, self.intent_at) end
---@return fun(): earshot.Known?
function Client:known() return each(self, self.known_at) end
---@return fun(): earshot.KnownDoor?
function Client:known_doors() return each(self, self.known_door_at) end

---What is new for one of a host's listening players. An empty string is nothing to send.
---@param listener integer
---@param capacity integer at least MIN_PACK_SIZE
---@return string?, string? why, integer? status
function Client:pack(listener, capacity)
    local bytes, length = ffi.new("uint8_t[?]", capacity), ffi.new("uint32_t[1]")
    local status = C.earshot_pack(self.handle, listener, bytes, capacity, length)
    return outcome(status, status == 0 and ffi.string(bytes, length[0]) or nil)
end

---For your backend, never for a player's machine.
---@param keys string the text of the server's key file
---@param grant table an earshot.Grant, or its fields
---@return string?, string? why, integer? status
function earshot.make_token(keys, grant)
    local token = ffi.new("char[?]", earshot.TOKEN_SIZE)
    local status = C.earshot_make_token(keys, struct(earshot.Grant, grant), token)
    return outcome(status, ffi.string(token))
end

-- The FFI keeps types for good, and refuses to learn them again when a game reloads its code.
---@param declarations string
local function declare(declarations)
    if not pcall(ffi.typeof, "EarshotClient") then
        ffi.cdef(declarations)
    end
end

-- ---- generate.py writes all that follows from the C headers. ----

declare [[
typedef uint32_t EarshotId;
typedef uint32_t EarshotName;
typedef uint32_t EarshotStatus;
typedef struct EarshotClient EarshotClient;
typedef struct EarshotLevel EarshotLevel;
typedef struct EarshotProbe EarshotProbe;
typedef struct EarshotServer EarshotServer;
typedef struct { float x; float y; float z; } EarshotVec3;
typedef struct { uint32_t size; EarshotId id; EarshotVec3 at; uint32_t knowledge; uint32_t kind; uint32_t alert;
    EarshotVec3 facing; uint32_t gait; uint32_t stance; uint32_t life; uint32_t team; EarshotName faction; EarshotName
    archetype; EarshotName name; EarshotId host_id; } EarshotActor;
typedef struct { uint32_t size; EarshotId npc; EarshotId target; float awareness; uint32_t in_view; } EarshotMeter;
typedef struct { uint32_t size; EarshotId npc; EarshotId target; EarshotVec3 at; EarshotVec3 velocity; float age_s;
    float certainty; uint32_t sight; uint32_t hearing; } EarshotBelief;
typedef struct { uint32_t size; EarshotId npc; EarshotVec3 to; uint32_t activity; float speed_m_per_s; EarshotVec3
    facing; } EarshotIntent;
typedef struct { uint32_t size; EarshotId listener; EarshotId actor; uint32_t knowledge; } EarshotKnown;
typedef struct { uint32_t size; EarshotId listener; EarshotName door; float open; uint32_t locked; uint32_t destroyed; }
    EarshotKnownDoor;
typedef struct { uint32_t size; EarshotName door; float open; uint32_t locked; uint32_t destroyed; EarshotId by;
    EarshotVec3 at; } EarshotDoor;
typedef struct { uint32_t size; uint32_t role; uint32_t team; uint32_t valid_s; char player[64]; char match[64]; }
    EarshotGrant;
typedef struct { EarshotVec3 eye; EarshotVec3 gaze; EarshotVec3 head; EarshotVec3 chest; EarshotVec3 left; EarshotVec3
    right; EarshotVec3 legs; } EarshotPosture;
typedef struct { uint32_t size; EarshotId actor; EarshotVec3 at; EarshotVec3 facing; uint32_t gait; uint32_t stance;
    uint32_t teleports; EarshotPosture posture; uint32_t serial; } EarshotPose;
typedef struct { uint32_t size; EarshotId actor; uint32_t kind; uint32_t flags; EarshotName archetype; EarshotName
    faction; uint32_t team; EarshotVec3 at; EarshotVec3 facing; char name[64]; } EarshotSpawn;
typedef struct { uint32_t size; EarshotId actor; EarshotVec3 to; EarshotVec3 facing; uint32_t keeps_post; }
    EarshotTeleport;
typedef struct { uint32_t size; EarshotId actor; uint32_t game_id; EarshotName surface; } EarshotFootstep;
typedef struct { uint32_t size; EarshotId actor; uint32_t game_id; EarshotVec3 at; uint32_t loudness; } EarshotImpact;
typedef struct { uint32_t size; EarshotId actor; uint32_t game_id; EarshotName kind; float gain_db; uint32_t placed;
    EarshotVec3 at; } EarshotNoise;
typedef struct { uint32_t size; EarshotId actor; float speed_m_per_s; float force; float weight_kg; } EarshotDrive;
typedef struct { uint32_t size; EarshotId actor; uint32_t game_id; EarshotName kind; EarshotVec3 direction; EarshotId
    target; } EarshotShot;
typedef struct { uint32_t size; EarshotId actor; uint32_t game_id; EarshotName kind; uint32_t ultimate; float seconds; }
    EarshotAbility;
typedef struct { uint32_t size; EarshotId actor; EarshotId listener; float importance; float seconds; }
    EarshotImportance;
typedef struct { uint32_t size; EarshotId actor; EarshotName cue; EarshotId to; } EarshotCue;
typedef struct { uint32_t size; EarshotId prop; EarshotId other; uint32_t game_id; uint32_t phase; EarshotVec3 offset;
    float force_n; float speed_m_per_s; float relative_speed_m_per_s; } EarshotContact;
typedef struct { uint32_t size; EarshotId npc; EarshotId source; uint32_t cause; EarshotVec3 at; uint32_t level; float
    importance; } EarshotStimulus;
typedef struct { uint32_t size; EarshotId npc; EarshotVec3 at; EarshotVec3 facing; float wander_m; } EarshotPost;
typedef struct { EarshotVec3 at; EarshotVec3 facing; float wait_s; uint32_t looks_around; } EarshotWaypoint;
typedef struct { uint32_t size; EarshotId actor; EarshotName door; float open; uint32_t flags; } EarshotDoorMove;
typedef struct { EarshotVec3 centre; EarshotVec3 half_m; float yaw_deg; } EarshotVolume;
typedef struct { uint32_t size; uint32_t id; EarshotVolume volume; EarshotName material; } EarshotBox;
typedef struct { uint32_t size; uint32_t id; EarshotVolume volume; float obscurance_per_m; float darkness; float
    noise_db; float noise_fade_m; } EarshotZone;
typedef struct { uint32_t size; uint32_t id; EarshotId follows; EarshotVec3 at; EarshotVec3 facing; float range_m; float
    brightness; float cone_deg; } EarshotLight;
typedef struct { float yaw_deg; float pitch_deg; float roll_deg; } EarshotRotation;
typedef struct { uint32_t size; uint32_t id; EarshotName part; uint32_t mesh; EarshotVec3 at; EarshotRotation rotation;
    } EarshotPlacement;
typedef struct { EarshotVec3 a; EarshotVec3 b; EarshotVec3 c; EarshotName material; } EarshotTriangle;
typedef struct { uint32_t size; uint32_t id; EarshotVec3 listener_at; EarshotVec3 source_at; EarshotName kind;
    EarshotName archetype; } EarshotQuestion;
typedef struct { uint32_t size; EarshotId actor; EarshotVec3 to; float wander_m; } EarshotRouteRequest;
typedef struct { float x; float y; float z; float w; } EarshotQuaternion;
typedef struct { EarshotVec3 apparent_at; float loss_db; float loss_without_distance_db; float obstruction; float
    occlusion; float low_pass_hz; float high_pass_hz; float enclosure; float tap_delay_ms[4]; float tap_gain_db[4]; }
    EarshotAcoustics;
typedef struct { float reflections_gain_db; float listener_decay_s; float source_decay_s; float treble_decay_ratio;
    float bass_decay_ratio; } EarshotReverb;
typedef struct { uint32_t size; EarshotId listener; EarshotId emitter; uint32_t bucket; uint32_t relation; float
    importance; float age_s; EarshotAcoustics acoustics; EarshotReverb reverb; float direct_loss_db; float
    reflected_loss_db; } EarshotHint;
typedef struct { uint32_t size; EarshotId listener; EarshotId emitter; uint32_t game_id; uint32_t instance; uint32_t
    flags; uint32_t category; uint32_t seed; EarshotName kind; EarshotName recipe; EarshotName surface; EarshotName
    footwear; float level_db; float parameters[8]; float fade_db; } EarshotSound;
typedef struct { uint32_t size; EarshotId listener; EarshotId speaker; EarshotName line; EarshotName character; uint32_t
    variant; uint32_t audience; uint32_t priority; } EarshotLine;
typedef struct { float gain_db[4]; float low_pass_hz[4]; float high_pass_hz[4]; float priority[4]; float enemy_gain_db;
    float ally_gain_db; } EarshotCategoryMix;
typedef struct { uint32_t size; float ally_ultimate_gain_db; float wall_loss_share; EarshotCategoryMix categories[8];
    float room_gain_share; } EarshotMixTable;
typedef struct { uint32_t parameter; float from; float to; float gain_db[2]; float pitch_semitones[2]; float
    delay_ms[2]; } EarshotCurve;
typedef struct { uint32_t variants; uint32_t bank; float gain_db; float delay_ms; float jitter_db; float
    jitter_semitones; float signature_db; float signature_semitones; float signature_ms; uint32_t curve_count;
    EarshotCurve curves[6]; } EarshotLayer;
typedef struct { uint32_t size; uint32_t layer_count; EarshotLayer layers[8]; } EarshotRecipe;
typedef struct { uint32_t size; uint32_t role; uint32_t team; uint32_t tick_hz; uint32_t resumed; EarshotVec3 at;
    EarshotVec3 facing; uint32_t run; uint32_t restored; uint32_t resets; uint32_t loaded; } EarshotConnected;
typedef struct { uint32_t size; EarshotStatus reason; } EarshotEnded;
typedef struct { uint32_t size; EarshotStatus reason; char command[32]; char detail[192]; uint32_t subject; }
    EarshotRejected;
typedef struct { uint32_t size; uint32_t why; uint32_t teleports; EarshotVec3 at; EarshotVec3 facing; }
    EarshotCorrected;
typedef struct { uint32_t size; EarshotId actor; EarshotVec3 goal; uint32_t reachable; uint32_t point_count; EarshotVec3
    points[24]; } EarshotRoute;
typedef struct { uint32_t size; uint32_t id; float clear_view; uint32_t heard; float level_db; float threshold_db; }
    EarshotAnswer;
typedef struct { uint32_t size; uint32_t tick; uint32_t time_ms; uint32_t work_us; uint32_t late_ticks; } EarshotTick;
typedef struct { EarshotSound sound; uint32_t reserved[15]; EarshotHint hint; } EarshotSoundEvent;
typedef struct { uint32_t size; EarshotId npc; uint32_t level; uint32_t previous; uint32_t cause; } EarshotAlert;
typedef struct { uint32_t size; EarshotId actor; uint32_t life; } EarshotLifeChange;
typedef struct { uint32_t size; uint32_t what; EarshotId npc; EarshotId target; EarshotVec3 believed_at; uint32_t again;
    uint32_t cause; float importance; } EarshotPercept;
typedef struct { uint32_t size; EarshotId npc; uint32_t reason; } EarshotBark;
typedef struct { uint32_t size; EarshotId npc; EarshotVec3 at; EarshotVec3 goal; } EarshotStuck;
typedef struct { uint32_t size; EarshotId npc; uint32_t kind; EarshotVec3 from; EarshotVec3 to; float takes_s; }
    EarshotTraversal;
typedef struct { uint32_t size; EarshotId npc; EarshotId emitter; EarshotName kind; uint32_t game_id; float level_db;
    EarshotVec3 believed_at; EarshotVec3 from; uint32_t degree; float importance; } EarshotHeard;
typedef struct { uint32_t size; EarshotId actor; uint32_t kind; char name[64]; } EarshotPresence;
typedef struct { uint32_t size; EarshotId emitter; EarshotName kind; EarshotName surface; uint32_t game_id; EarshotVec3
    at; float level_db; uint32_t blow; uint32_t flags; } EarshotSoundMade;
typedef struct { uint32_t size; EarshotId npc; EarshotId source; uint32_t sense; uint32_t noticed; char text[256]; }
    EarshotExplanation;
typedef union { EarshotConnected connected; EarshotEnded ended; EarshotRejected rejected; EarshotCorrected corrected;
    EarshotRoute route; EarshotAnswer answer; EarshotTick tick; EarshotSoundEvent sound; EarshotLine line; EarshotAlert
    alert; EarshotLifeChange life; EarshotDoor door; EarshotPercept percept; EarshotBark bark; EarshotIntent intent;
    EarshotStuck stuck; EarshotTraversal traversal; EarshotHeard heard; EarshotPresence presence; EarshotSoundMade
    sound_made; EarshotExplanation explanation; EarshotPlacement placement; uint32_t reserved[95]; } EarshotEventAs;
typedef struct { uint32_t type; EarshotEventAs as; } EarshotEvent;
typedef struct { uint32_t started; float importance; float bucket_shares[4]; float enemy_share; float ally_share;
    EarshotAcoustics acoustics; EarshotReverb reverb; float reserved; } EarshotSmoother;
typedef struct { uint32_t size; float importance; float make_up_db; float gain_db; float priority; EarshotAcoustics
    acoustics; EarshotReverb reverb; float decay_s; float tail_share; } EarshotVoice;
typedef struct { uint32_t size; float importance; float make_up_db; float loss_db; float low_pass; float high_pass;
    float priority; float obstruction; float occlusion; float tap_delay_s[4]; float tap_send[4]; float dry; float
    reverb_send; float decay_time_s; float hf_damping; } EarshotWwise;
typedef struct { uint32_t size; float importance; float volume; float low_pass_hz; float high_pass_hz; int32_t priority;
    float make_up_volume; float direct_occlusion; float reverb_occlusion; float tap_delay_ms[4]; float tap_volume[4];
    float dry; float reverb_send; float decay_time_ms; float hf_decay_percent; } EarshotFmod;
typedef struct { uint32_t size; float gain; float gain_hf; float gain_lf; float tap_delay_s[4]; float tap_gain[4];
    EarshotVec3 tap_direction[4]; float dry; float reverb_send; float decay_time_s; float decay_hf_ratio; float
    decay_lf_ratio; float density; } EarshotOpenal;
typedef struct { uint32_t bank; uint32_t variant; float gain_db; float pitch; float delay_ms; } EarshotLayerChoice;
typedef struct { uint32_t size; uint32_t layer_count; EarshotLayerChoice layers[8]; } EarshotVariation;
typedef struct { uint64_t peer; uint32_t reliable; uint32_t length; uint8_t bytes[1152]; } EarshotPacket;
typedef struct { uint32_t size; uint32_t wants; float patience_s; float loading_patience_s; float reconnect_patience_s;
    uint32_t reserved; uint32_t role; uint32_t team; char name[64]; void *(*resize)(void *user, void *block, size_t
    size); void (*log)(void *user, uint32_t level, const char *text); void *user; } EarshotOptions;
typedef struct { uint32_t size; uint32_t state; EarshotStatus reason; float round_trip_ms; float loss; float silent_s;
    uint64_t bytes_received; uint64_t bytes_sent; char explanation[192]; } EarshotConnection;
typedef struct { uint32_t size; uint32_t in_process; void (*send)(void *user, const EarshotPacket *packet);
    EarshotStatus (*receive)(void *user, EarshotPacket *packet); void (*release)(void *user); void *user; } EarshotLink;
typedef struct { char text[768]; } EarshotReason;
typedef struct { uint32_t size; uint32_t threads; uint32_t no_cache; float scale; const char *path; const char
    *settings; const char *cache_folder; const char *importer; void *(*resize)(void *user, void *block, size_t size);
    void (*run_jobs)(void *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count); void *user;
    } EarshotLevelDef;
typedef struct { uint32_t size; uint32_t state; float done; char stage[64]; } EarshotProgress;
typedef struct { uint32_t size; EarshotVec3 source; EarshotVec3 ear; EarshotVec3 facing; float range_m; }
    EarshotProbeQuery;
typedef struct { uint32_t size; uint32_t tick_hz; uint32_t seed; uint32_t threads; uint32_t max_clients; uint32_t
    scattered_npcs; uint32_t sheds_work; uint32_t live_tuning; uint32_t insecure; uint32_t max_per_address; uint32_t
    max_hosted_actors; uint32_t repeatable; uint32_t no_withholding; uint32_t bytes_per_s; uint32_t loudest_impact;
    float view_range_m; float heard_step_deg; float max_speed_m_per_s; float max_climb_m; float impact_reach_m; const
    char *match; const char *record; void (*log)(void *user, uint32_t level, const char *text); void (*run_jobs)(void
    *user, void (*job)(void *context, uint32_t index), void *context, uint32_t count); void *user; } EarshotServerDef;
typedef struct { uint32_t size; uint32_t state; uint64_t tick; double time_s; uint32_t clients; uint32_t port; uint32_t
    inspector_port; float tick_ms; EarshotReason failure; } EarshotServerInfo;
const char *earshot_status_text(EarshotStatus status);
EarshotStatus earshot_make_token(const char *keys, const EarshotGrant *grant, char *token);
EarshotStatus earshot_set_pose(EarshotClient *client, const EarshotPose *pose);
EarshotStatus earshot_footstep(EarshotClient *client, const EarshotFootstep *footstep);
EarshotStatus earshot_impact(EarshotClient *client, const EarshotImpact *impact);
EarshotStatus earshot_noise(EarshotClient *client, const EarshotNoise *noise);
EarshotStatus earshot_start_sound(EarshotClient *client, const EarshotNoise *noise);
EarshotStatus earshot_stop_sound(EarshotClient *client, EarshotId actor, uint32_t game_id);
EarshotStatus earshot_drive(EarshotClient *client, const EarshotDrive *drive);
EarshotStatus earshot_shot(EarshotClient *client, const EarshotShot *shot);
EarshotStatus earshot_ability(EarshotClient *client, const EarshotAbility *ability);
EarshotStatus earshot_cue(EarshotClient *client, const EarshotCue *cue);
EarshotStatus earshot_set_character(EarshotClient *client, EarshotId actor, EarshotName character);
EarshotStatus earshot_move_door(EarshotClient *client, const EarshotDoorMove *move);
EarshotStatus earshot_ask_route(EarshotClient *client, const EarshotRouteRequest *request);
EarshotStatus earshot_ask(EarshotClient *client, const EarshotQuestion *question);
EarshotStatus earshot_explain(EarshotClient *client, EarshotId npc, float seconds);
EarshotStatus earshot_spawn(EarshotClient *client, const EarshotSpawn *spawn);
EarshotStatus earshot_remove(EarshotClient *client, EarshotId actor);
EarshotStatus earshot_teleport(EarshotClient *client, const EarshotTeleport *teleport);
EarshotStatus earshot_set_life(EarshotClient *client, EarshotId actor, uint32_t life, float seconds);
EarshotStatus earshot_set_faction(EarshotClient *client, EarshotId actor, EarshotName faction);
EarshotStatus earshot_set_team(EarshotClient *client, EarshotId actor, uint32_t team);
EarshotStatus earshot_set_archetype(EarshotClient *client, EarshotId actor, EarshotName archetype);
EarshotStatus earshot_set_detectable(EarshotClient *client, EarshotId actor, uint32_t sense, uint32_t on);
EarshotStatus earshot_impair(EarshotClient *client, EarshotId actor, uint32_t sense, float seconds);
EarshotStatus earshot_set_light_level(EarshotClient *client, EarshotId actor, float light);
EarshotStatus earshot_set_footwork(EarshotClient *client, EarshotId actor, uint32_t derived, EarshotName surface);
EarshotStatus earshot_contact(EarshotClient *client, const EarshotContact *contact);
EarshotStatus earshot_touch(EarshotClient *client, EarshotId actor, EarshotId prop);
EarshotStatus earshot_wake_prop(EarshotClient *client, EarshotId prop);
EarshotStatus earshot_damage(EarshotClient *client, EarshotId attacker, EarshotId target);
EarshotStatus earshot_importance(EarshotClient *client, const EarshotImportance *importance);
EarshotStatus earshot_stimulus(EarshotClient *client, const EarshotStimulus *stimulus);
EarshotStatus earshot_set_alert(EarshotClient *client, EarshotId npc, uint32_t level);
EarshotStatus earshot_hold_alert(EarshotClient *client, EarshotId npc, uint32_t level);
EarshotStatus earshot_forget(EarshotClient *client, EarshotId npc, EarshotId target);
EarshotStatus earshot_set_post(EarshotClient *client, const EarshotPost *post);
EarshotStatus earshot_set_routine(EarshotClient *client, EarshotId npc, EarshotName of);
EarshotStatus earshot_set_patrol(EarshotClient *client, EarshotId npc, uint32_t back_and_forth, const EarshotWaypoint
    *points, uint32_t point_count);
EarshotStatus earshot_lock_door(EarshotClient *client, EarshotName door, uint32_t locked);
EarshotStatus earshot_set_box(EarshotClient *client, const EarshotBox *box);
EarshotStatus earshot_remove_box(EarshotClient *client, uint32_t id);
EarshotStatus earshot_set_zone(EarshotClient *client, const EarshotZone *zone);
EarshotStatus earshot_remove_zone(EarshotClient *client, uint32_t id);
EarshotStatus earshot_set_light(EarshotClient *client, const EarshotLight *light);
EarshotStatus earshot_remove_light(EarshotClient *client, uint32_t id);
EarshotStatus earshot_switch_zone(EarshotClient *client, EarshotName zone, uint32_t on);
EarshotStatus earshot_switch_light(EarshotClient *client, EarshotName light, uint32_t on);
EarshotStatus earshot_place(EarshotClient *client, const EarshotPlacement *placement);
EarshotStatus earshot_unplace(EarshotClient *client, uint32_t id);
EarshotStatus earshot_set_mesh(EarshotClient *client, uint32_t id, const EarshotTriangle *triangles, uint32_t
    triangle_count);
EarshotStatus earshot_remove_mesh(EarshotClient *client, uint32_t id);
EarshotStatus earshot_reset_match(EarshotClient *client);
float earshot_metres_per_unit(uint32_t engine);
EarshotStatus earshot_point_from_engine(uint32_t engine, const EarshotVec3 *point, EarshotVec3 *result);
EarshotStatus earshot_point_to_engine(uint32_t engine, const EarshotVec3 *point, EarshotVec3 *result);
EarshotStatus earshot_direction_from_engine(uint32_t engine, const EarshotVec3 *direction, EarshotVec3 *result);
EarshotStatus earshot_direction_to_engine(uint32_t engine, const EarshotVec3 *direction, EarshotVec3 *result);
EarshotStatus earshot_volume_from_engine(uint32_t engine, const EarshotVolume *volume, EarshotVolume *result);
EarshotStatus earshot_volume_to_engine(uint32_t engine, const EarshotVolume *volume, EarshotVolume *result);
EarshotStatus earshot_rotation_from_engine(uint32_t engine, const EarshotQuaternion *rotation, EarshotRotation *result);
EarshotStatus earshot_smooth(EarshotSmoother *smoother, const EarshotHint *hint, float elapsed_s);
EarshotStatus earshot_mix_voice(const EarshotMixTable *table, const EarshotSmoother *smoother, uint32_t category,
    uint32_t sound_flags, EarshotVoice *voice);
EarshotStatus earshot_to_wwise(const EarshotVoice *voice, EarshotWwise *wwise);
EarshotStatus earshot_to_fmod(const EarshotVoice *voice, EarshotFmod *fmod);
EarshotStatus earshot_to_openal(const EarshotVoice *voice, EarshotOpenal *openal);
EarshotStatus earshot_vary(const EarshotRecipe *recipe, const EarshotSound *sound, EarshotVariation *variation);
const char *earshot_version(void);
double earshot_clock_s(void);
EarshotStatus earshot_create_0_2(const EarshotOptions *options, EarshotClient **client);
EarshotStatus earshot_create(const EarshotOptions *options, EarshotClient **client);
void earshot_destroy(EarshotClient *client);
EarshotStatus earshot_connect(EarshotClient *client, const char *host, uint16_t port, const char *token);
EarshotStatus earshot_reconnect(EarshotClient *client, const char *host, uint16_t port, const char *token);
EarshotStatus earshot_disconnect(EarshotClient *client);
EarshotStatus earshot_update(EarshotClient *client, double now_s);
EarshotStatus earshot_flush(EarshotClient *client);
EarshotStatus earshot_poll(EarshotClient *client, EarshotEvent *event);
EarshotStatus earshot_get_connection(const EarshotClient *client, EarshotConnection *connection);
EarshotStatus earshot_connect_carried(EarshotClient *client, const char *token);
EarshotStatus earshot_take_packet(EarshotClient *client, EarshotPacket *packet);
EarshotStatus earshot_give_packet(EarshotClient *client, const uint8_t *bytes, uint32_t length);
EarshotStatus earshot_connect_link(EarshotClient *client, const EarshotLink *link, const char *token);
EarshotName earshot_find_name(const EarshotClient *client, uint32_t table, const char *text);
const char *earshot_name_text(const EarshotClient *client, uint32_t table, EarshotName name);
EarshotStatus earshot_actor_at(const EarshotClient *client, uint32_t index, EarshotActor *actor);
EarshotStatus earshot_get_actor(const EarshotClient *client, EarshotId id, EarshotActor *actor);
EarshotStatus earshot_get_actor_between(const EarshotClient *client, EarshotId id, float delay_s, EarshotActor *actor);
EarshotStatus earshot_hint_at(const EarshotClient *client, uint32_t index, EarshotHint *hint);
EarshotStatus earshot_get_hint(const EarshotClient *client, EarshotId listener, EarshotId emitter, EarshotHint *hint);
EarshotStatus earshot_meter_at(const EarshotClient *client, uint32_t index, EarshotMeter *meter);
EarshotStatus earshot_get_meter(const EarshotClient *client, EarshotId npc, EarshotId target, EarshotMeter *meter);
EarshotStatus earshot_get_door(const EarshotClient *client, EarshotName name, EarshotDoor *door);
EarshotStatus earshot_get_mix_table(const EarshotClient *client, EarshotMixTable *table);
EarshotStatus earshot_get_recipe(const EarshotClient *client, EarshotName name, EarshotRecipe *recipe);
EarshotStatus earshot_belief_at(const EarshotClient *client, uint32_t index, EarshotBelief *belief);
EarshotStatus earshot_get_belief(const EarshotClient *client, EarshotId npc, EarshotId target, EarshotBelief *belief);
EarshotStatus earshot_intent_at(const EarshotClient *client, uint32_t index, EarshotIntent *intent);
EarshotStatus earshot_get_intent(const EarshotClient *client, EarshotId npc, EarshotIntent *intent);
EarshotStatus earshot_known_at(const EarshotClient *client, uint32_t index, EarshotKnown *known);
EarshotStatus earshot_get_known(const EarshotClient *client, EarshotId listener, EarshotId actor, EarshotKnown *known);
EarshotStatus earshot_known_door_at(const EarshotClient *client, uint32_t index, EarshotKnownDoor *known);
EarshotStatus earshot_get_known_door(const EarshotClient *client, EarshotId listener, EarshotName door, EarshotKnownDoor
    *known);
EarshotStatus earshot_pack_tables(const EarshotClient *host, uint8_t *bytes, uint32_t capacity, uint32_t *length);
EarshotStatus earshot_pack(EarshotClient *host, EarshotId listener, uint8_t *bytes, uint32_t capacity, uint32_t
    *length);
EarshotStatus earshot_unpack(EarshotClient *client, const uint8_t *bytes, uint32_t length, double now_s);
EarshotStatus earshot_level_create(const EarshotLevelDef *def, EarshotLevel **level, EarshotReason *reason);
void earshot_level_destroy(EarshotLevel *level);
EarshotStatus earshot_level_add_triangles(EarshotLevel *level, const char *part, const char *material, const EarshotVec3
    *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t index_count, EarshotReason *reason);
EarshotStatus earshot_level_use_baked(EarshotLevel *level, const uint8_t *bytes, uint32_t length);
EarshotStatus earshot_level_bake(EarshotLevel *level);
EarshotStatus earshot_level_cancel(EarshotLevel *level);
EarshotStatus earshot_level_wait(EarshotLevel *level, EarshotReason *reason);
EarshotStatus earshot_level_get_progress(const EarshotLevel *level, EarshotProgress *progress);
const char *earshot_level_warning_at(const EarshotLevel *level, uint32_t index);
EarshotStatus earshot_level_write_world(EarshotLevel *level, const char *path, EarshotReason *reason);
EarshotStatus earshot_level_write_baked(EarshotLevel *level, const char *path, EarshotReason *reason);
EarshotStatus earshot_probe_create(EarshotLevel *level, EarshotProbe **probe);
void earshot_probe_destroy(EarshotProbe *probe);
EarshotStatus earshot_probe_set_door(EarshotProbe *probe, const char *door, float open);
EarshotStatus earshot_probe_follow(EarshotProbe *probe, const EarshotClient *client);
EarshotStatus earshot_probe_ask(EarshotProbe *probe, const EarshotProbeQuery *query, EarshotHint *hint);
EarshotStatus earshot_server_defaults(EarshotServerDef *def);
EarshotStatus earshot_server_create(EarshotLevel *level, const EarshotServerDef *def, EarshotServer **server,
    EarshotReason *reason);
void earshot_server_destroy(EarshotServer *server);
EarshotStatus earshot_server_step(EarshotServer *server, double elapsed_s);
EarshotStatus earshot_server_reset(EarshotServer *server);
EarshotStatus earshot_server_stop(EarshotServer *server);
EarshotStatus earshot_server_get_info(const EarshotServer *server, EarshotServerInfo *info);
EarshotStatus earshot_server_ask(EarshotServer *server, const EarshotProbeQuery *query, EarshotHint *hint);
EarshotStatus earshot_server_save(EarshotServer *server, uint8_t *bytes, uint32_t capacity, uint32_t *length,
    EarshotReason *reason);
EarshotStatus earshot_server_load(EarshotServer *server, const uint8_t *bytes, uint32_t length, EarshotReason *reason);
EarshotStatus earshot_connect_local(EarshotClient *client, EarshotServer *server);
EarshotStatus earshot_server_listen(EarshotServer *server, const char *address, uint16_t port, EarshotReason *reason);
EarshotStatus earshot_server_set_keys(EarshotServer *server, const char *keys, EarshotReason *reason);
EarshotStatus earshot_server_add_peer(EarshotServer *server, uint64_t peer, const EarshotGrant *grant);
EarshotStatus earshot_server_remove_peer(EarshotServer *server, uint64_t peer);
EarshotStatus earshot_server_give_packet(EarshotServer *server, uint64_t peer, const uint8_t *bytes, uint32_t length);
EarshotStatus earshot_server_take_packet(EarshotServer *server, EarshotPacket *packet);
EarshotStatus earshot_server_open_inspector(EarshotServer *server, uint16_t port, EarshotReason *reason);
]]

earshot.DEFAULT_PORT = 7460
earshot.SELF = 1
earshot.FIRST_SERVER_ID = 2147483648
earshot.MAX_STATUS = 65535
earshot.TEXT_SIZE = 64
earshot.TOKEN_SIZE = 512
earshot.MAX_TEAM = 65535
earshot.MAX_WAYPOINTS = 1024
earshot.MAX_PLACEMENT_ID = 4096
earshot.MAX_TRIANGLES = 65536
earshot.MAX_PART_NAMES = 240
earshot.FIRST_PLACED_NAME = 32769
earshot.BUCKETS = 4
earshot.TAPS = 4
earshot.MAX_IMPORTANCE = 120
earshot.OPEN_LOW_PASS_HZ = 20000
earshot.OPEN_HIGH_PASS_HZ = 20
earshot.SILENT_DB = -96
earshot.MAX_CATEGORIES = 8
earshot.MAX_PARAMETERS = 8
earshot.MAX_LAYERS = 8
earshot.MAX_CURVES = 6
earshot.ROUTE_POINTS = 24
earshot.MAX_PACKET_SIZE = 1152
earshot.MIN_PACK_SIZE = 256
earshot.REASON_SIZE = 768
earshot.KIND_PLAYER = 0
earshot.KIND_NPC = 1
earshot.KIND_PROP = 2
earshot.GAIT_WALK = 0
earshot.GAIT_RUN = 1
earshot.GAIT_CROUCH = 2
earshot.STANCE_STANDING = 0
earshot.STANCE_CROUCHING = 1
earshot.STANCE_PRONE = 2
earshot.LIFE_AWAKE = 0
earshot.LIFE_UNCONSCIOUS = 1
earshot.LIFE_DEAD = 2
earshot.IDLE = 0
earshot.SUSPICIOUS = 1
earshot.SEARCHING = 2
earshot.ALERT = 3
earshot.SIGHT = 0
earshot.HEARING = 1
earshot.CAUSE_SCRIPT = 0
earshot.CAUSE_DAMAGE = 1
earshot.CAUSE_TOUCH = 2
earshot.CAUSE_SOUND = 3
earshot.CAUSE_GLIMPSE = 4
earshot.CAUSE_SIGHT = 5
earshot.CAUSE_DISTRACTION = 6
earshot.CAUSE_BODY = 7
earshot.CAUSE_WARNING = 8
earshot.CAUSE_DECAY = 9
earshot.CAUSE_ALL_CLEAR = 10
earshot.CAUSE_HARMLESS = 11
earshot.IN_VIEW = 0
earshot.ONLY_HEARD = 1
earshot.SOUND_KINDS = 0
earshot.MATERIALS = 1
earshot.DOORS = 2
earshot.FOOTWEAR = 3
earshot.FACTIONS = 4
earshot.ARCHETYPES = 5
earshot.PROP_KINDS = 6
earshot.NPCS = 7
earshot.PROPS = 8
earshot.LIGHTS = 9
earshot.ZONES = 10
earshot.RECIPES = 11
earshot.CHARACTERS = 12
earshot.CUES = 13
earshot.LINES = 14
earshot.PARTS = 15
earshot.PLACEMENTS = 16
earshot.TRACKING_NONE = 0
earshot.TRACKING_DETECTED = 1
earshot.TRACKING_LOST = 2
earshot.ACTIVITY_POST = 0
earshot.ACTIVITY_WANDER = 1
earshot.ACTIVITY_PATROL = 2
earshot.ACTIVITY_RETURN = 3
earshot.ACTIVITY_STARE = 4
earshot.ACTIVITY_INVESTIGATE = 5
earshot.ACTIVITY_LOOK = 6
earshot.ACTIVITY_WATCH = 7
earshot.ACTIVITY_SEARCH = 8
earshot.ACTIVITY_CHASE = 9
earshot.ACTIVITY_PURSUE = 10
earshot.ACTIVITY_INTERCEPT = 11
earshot.OK = 0
earshot.INVALID_ARGUMENT = 1
earshot.WRONG_STATE = 2
earshot.NOT_FOUND = 3
earshot.OUT_OF_MEMORY = 4
earshot.BUSY = 5
earshot.TOO_SMALL = 6
earshot.BAD_DATA = 7
earshot.CANCELLED = 8
earshot.BAD_ADDRESS = 20
earshot.NO_IPV6 = 21
earshot.SYSTEM_ERROR = 22
earshot.NO_ANSWER = 23
earshot.CONNECTION_LOST = 24
earshot.MALFORMED = 25
earshot.LEFT = 26
earshot.FOREIGN_ENET = 27
earshot.WRONG_REVISION = 40
earshot.SERVER_LOADING = 41
earshot.SERVER_FULL = 42
earshot.SERVER_STOPPED = 43
earshot.TOKEN_MISSING = 44
earshot.TOKEN_INVALID = 45
earshot.TOKEN_EXPIRED = 46
earshot.TOKEN_FOR_ANOTHER_MATCH = 47
earshot.TOKEN_IN_USE = 48
earshot.TOKEN_UNWANTED = 49
earshot.JOIN_TOO_SLOW = 50
earshot.READS_TOO_SLOWLY = 51
earshot.FLOODING = 52
earshot.REPLACED = 53
earshot.SERVER_DRAINING = 54
earshot.MATCH_RESET = 55
earshot.BEYOND_ROLE = 70
earshot.UNKNOWN_ACTOR = 71
earshot.UNKNOWN_NAME = 72
earshot.ID_IN_USE = 73
earshot.WORLD_FULL = 74
earshot.TOO_OFTEN = 75
earshot.OUT_OF_REACH = 76
earshot.NOT_POSSIBLE = 77
earshot.ROLE_PLAYER = 0
earshot.ROLE_HOST = 1
earshot.ROLE_OBSERVER = 2
earshot.SPAWN_HOSTED = 1
earshot.SPAWN_LISTENS = 2
earshot.VERY_QUIET = 0
earshot.QUIET = 1
earshot.MEDIUM = 2
earshot.LOUD = 3
earshot.VERY_LOUD = 4
earshot.CONTACT_HIT = 0
earshot.CONTACT_BEGIN = 1
earshot.CONTACT_STAY = 2
earshot.CONTACT_END = 3
earshot.DOOR_SILENT = 1
earshot.DOOR_DESTROY = 2
earshot.ENGINE_NONE = 0
earshot.ENGINE_UNITY = 1
earshot.ENGINE_UNREAL = 2
earshot.ENGINE_GODOT = 3
earshot.ENGINE_BLENDER = 4
earshot.BUCKET_HIGH = 0
earshot.BUCKET_MEDIUM = 1
earshot.BUCKET_LOW = 2
earshot.BUCKET_CULL = 3
earshot.BUCKET_NONE = 4
earshot.RELATION_NEUTRAL = 0
earshot.RELATION_ENEMY = 1
earshot.RELATION_ALLY = 2
earshot.RELATION_SELF = 3
earshot.TAP_FRONT_RIGHT = 0
earshot.TAP_BACK_RIGHT = 1
earshot.TAP_BACK_LEFT = 2
earshot.TAP_FRONT_LEFT = 3
earshot.CATEGORY_FOOTSTEPS = 0
earshot.CATEGORY_WEAPONS = 1
earshot.CATEGORY_ABILITIES = 2
earshot.CATEGORY_VOICE = 3
earshot.CATEGORY_PROPS = 4
earshot.SOUND_FIXED = 1
earshot.SOUND_ULTIMATE = 2
earshot.SOUND_ALLY_LINE = 4
earshot.SOUND_RUNNING = 8
earshot.SOUND_STOPPED = 16
earshot.SOUND_DETACHED = 32
earshot.SOUND_SOFT = 64
earshot.SOUND_UNDER_WAY = 128
earshot.PARAMETER_SPEED = 0
earshot.PARAMETER_WEIGHT = 1
earshot.PARAMETER_FORCE = 2
earshot.PARAMETER_SURFACE = 3
earshot.PARAMETER_FOOTWEAR = 4
earshot.AUDIENCE_PLAYER = 0
earshot.AUDIENCE_TEAM = 1
earshot.AUDIENCE_EARSHOT = 2
earshot.BANK_SINGLE = 0
earshot.BANK_SURFACE = 1
earshot.BANK_FOOTWEAR = 2
earshot.EVENT_CONNECTED = 1
earshot.EVENT_RECONNECTING = 2
earshot.EVENT_DISCONNECTED = 3
earshot.EVENT_REJECTED = 4
earshot.EVENT_CORRECTED = 5
earshot.EVENT_ROUTE = 6
earshot.EVENT_ANSWER = 7
earshot.EVENT_TICK = 8
earshot.EVENT_SOUND = 9
earshot.EVENT_LINE = 10
earshot.EVENT_ALERT = 11
earshot.EVENT_LIFE = 12
earshot.EVENT_DOOR = 13
earshot.EVENT_DOOR_REMOVED = 27
earshot.EVENT_PERCEPT = 14
earshot.EVENT_BARK = 15
earshot.EVENT_HEARD = 16
earshot.EVENT_SPAWNED = 17
earshot.EVENT_REMOVED = 18
earshot.EVENT_ACTIVITY = 19
earshot.EVENT_STUCK = 20
earshot.EVENT_SOUND_MADE = 21
earshot.EVENT_SOUND_DROPPED = 22
earshot.EVENT_EXPLANATION = 23
earshot.EVENT_TRAVERSAL = 24
earshot.EVENT_PLACED = 25
earshot.EVENT_UNPLACED = 26
earshot.WANT_TICKS = 1
earshot.WANT_ALL_SOUNDS = 2
earshot.WANT_DROPPED_SOUNDS = 4
earshot.MOVED_BY_HOST = 0
earshot.MOVED_TOO_FAST = 1
earshot.MOVED_THROUGH_A_WALL = 2
earshot.MOVED_TOO_HIGH = 3
earshot.MOVED_FROM_SPAWN = 4
earshot.SEEN = 0
earshot.LOST = 1
earshot.FORGOT = 2
earshot.HEARING_DETECTED = 3
earshot.HEARING_LOST = 4
earshot.HEARING_FORGOT = 5
earshot.FOUND_BODY = 6
earshot.CONFIRMED = 7
earshot.FOCUSED = 8
earshot.BARK_HEARD_SOMETHING = 0
earshot.BARK_NOTICED_SOMETHING = 1
earshot.BARK_SAW_SOMEONE = 2
earshot.BARK_LOST_THEM = 3
earshot.BARK_ALL_CLEAR = 4
earshot.TRAVERSAL_LADDER = 0
earshot.TRAVERSAL_JUMP = 1
earshot.TRAVERSAL_VAULT = 2
earshot.TRAVERSAL_STEP_DOWN = 3
earshot.TRAVERSAL_CLIMB_UP = 4
earshot.BLOW_NONE = 0
earshot.BLOW_SOFT = 1
earshot.BLOW_HARD = 2
earshot.BLOW_DRAG = 3
earshot.LOG_INFO = 0
earshot.LOG_WARNING = 1
earshot.LOG_ERROR = 2
earshot.DISCONNECTED = 0
earshot.CONNECTING = 1
earshot.CONNECTED = 2
earshot.RECONNECTING = 3
earshot.LEVEL_OPEN = 0
earshot.LEVEL_BAKING = 1
earshot.LEVEL_READY = 2
earshot.LEVEL_FAILED = 3
earshot.SERVER_STATE_LOADING = 0
earshot.SERVER_STATE_RUNNING = 1
earshot.SERVER_STATE_STOPPED = 2
earshot.SERVER_STATE_FAILED = 3

---Metres, right-handed, Y up.
---@class earshot.Vec3
---@field x number
---@field y number
---@field z number

---@type fun(fields: table?): earshot.Vec3
earshot.Vec3 = constructor("EarshotVec3")

---Of an actor that is only heard, `at` is where its last sound seemed to come from, roughly, and all after `alert` is
---zero.
---@class earshot.Actor
---@field size integer
---@field id integer
---@field at earshot.Vec3
---@field knowledge integer
---@field kind integer
---@field alert integer
---@field facing earshot.Vec3
---@field gait integer
---@field stance integer
---@field life integer
---@field team integer
---@field faction integer
---@field archetype integer
---@field name integer
---@field host_id integer

---@type fun(fields: table?): earshot.Actor
earshot.Actor = constructor("EarshotActor", SIZED)

---How near an NPC is to detecting a target by sight. It exists while `awareness` is above 0.
---@class earshot.Meter
---@field size integer
---@field npc integer
---@field target integer
---@field awareness number
---@field in_view integer

---@type fun(fields: table?): earshot.Meter
earshot.Meter = constructor("EarshotMeter", SIZED)

---What an NPC remembers of a target. For hosts and observers.
---@class earshot.Belief
---@field size integer
---@field npc integer
---@field target integer
---@field at earshot.Vec3
---@field velocity earshot.Vec3
---@field age_s number
---@field certainty number
---@field sight integer
---@field hearing integer

---@type fun(fields: table?): earshot.Belief
earshot.Belief = constructor("EarshotBelief", SIZED)

---What an NPC is doing or, if the game moves it, would like to do. For hosts and observers.
---@class earshot.Intent
---@field size integer
---@field npc integer
---@field to earshot.Vec3
---@field activity integer
---@field speed_m_per_s number
---@field facing earshot.Vec3

---@type fun(fields: table?): earshot.Intent
earshot.Intent = constructor("EarshotIntent", SIZED)

---An actor that one of a host's listening players may know about: filter the game's own replication with these.
---@class earshot.Known
---@field size integer
---@field listener integer
---@field actor integer
---@field knowledge integer

---@type fun(fields: table?): earshot.Known
earshot.Known = constructor("EarshotKnown", SIZED)

---A door as one of a host's listening players last saw or heard it. There is none until that player has noticed a
---change: it takes the door to be as the world file has it.
---@class earshot.KnownDoor
---@field size integer
---@field listener integer
---@field door integer
---@field open number
---@field locked integer
---@field destroyed integer

---@type fun(fields: table?): earshot.KnownDoor
earshot.KnownDoor = constructor("EarshotKnownDoor", SIZED)

---For a player, this is the door as it last saw or heard it.
---@class earshot.Door
---@field size integer
---@field door integer
---@field open number
---@field locked integer
---@field destroyed integer
---@field by integer
---@field at earshot.Vec3

---@type fun(fields: table?): earshot.Door
earshot.Door = constructor("EarshotDoor", SIZED)

---What a token allows.
---@class earshot.Grant
---@field size integer
---@field role integer
---@field team integer
---@field valid_s integer
---@field player earshot.Text
---@field match earshot.Text

---@type fun(fields: table?): earshot.Grant
earshot.Grant = constructor("EarshotGrant", SIZED)

---For leaning and lying prone. Points are offsets from the feet along the world's axes, of at most 4 m. Whatever is
---zero follows the stance and the facing.
---@class earshot.Posture
---@field eye earshot.Vec3
---@field gaze earshot.Vec3
---@field head earshot.Vec3
---@field chest earshot.Vec3
---@field left earshot.Vec3
---@field right earshot.Vec3
---@field legs earshot.Vec3

---@type fun(fields: table?): earshot.Posture
earshot.Posture = constructor("EarshotPosture")

---@class earshot.Pose
---@field size integer
---@field actor integer
---@field at earshot.Vec3
---@field facing earshot.Vec3
---@field gait integer
---@field stance integer
---@field teleports integer
---@field posture earshot.Posture
---@field serial integer

---@type fun(fields: table?): earshot.Pose
earshot.Pose = constructor("EarshotPose", SIZED)

---@class earshot.Spawn
---@field size integer
---@field actor integer
---@field kind integer
---@field flags integer
---@field archetype integer
---@field faction integer
---@field team integer
---@field at earshot.Vec3
---@field facing earshot.Vec3
---@field name earshot.Text

---@type fun(fields: table?): earshot.Spawn
earshot.Spawn = constructor("EarshotSpawn", SIZED)

---@class earshot.Teleport
---@field size integer
---@field actor integer
---@field to earshot.Vec3
---@field facing earshot.Vec3
---@field keeps_post integer

---@type fun(fields: table?): earshot.Teleport
earshot.Teleport = constructor("EarshotTeleport", SIZED)

---@class earshot.Footstep
---@field size integer
---@field actor integer
---@field game_id integer
---@field surface integer

---@type fun(fields: table?): earshot.Footstep
earshot.Footstep = constructor("EarshotFootstep", SIZED)

---@class earshot.Impact
---@field size integer
---@field actor integer
---@field game_id integer
---@field at earshot.Vec3
---@field loudness integer

---@type fun(fields: table?): earshot.Impact
earshot.Impact = constructor("EarshotImpact", SIZED)

---A sound of any kind in the world's table.
---@class earshot.Noise
---@field size integer
---@field actor integer
---@field game_id integer
---@field kind integer
---@field gain_db number
---@field placed integer
---@field at earshot.Vec3

---@type fun(fields: table?): earshot.Noise
earshot.Noise = constructor("EarshotNoise", SIZED)

---The parameters that drive the layers of an actor's looping sounds.
---@class earshot.Drive
---@field size integer
---@field actor integer
---@field speed_m_per_s number
---@field force number
---@field weight_kg number

---@type fun(fields: table?): earshot.Drive
earshot.Drive = constructor("EarshotDrive", SIZED)

---@class earshot.Shot
---@field size integer
---@field actor integer
---@field game_id integer
---@field kind integer
---@field direction earshot.Vec3
---@field target integer

---@type fun(fields: table?): earshot.Shot
earshot.Shot = constructor("EarshotShot", SIZED)

---@class earshot.Ability
---@field size integer
---@field actor integer
---@field game_id integer
---@field kind integer
---@field ultimate integer
---@field seconds number

---@type fun(fields: table?): earshot.Ability
earshot.Ability = constructor("EarshotAbility", SIZED)

---A scripted boost to an emitter's importance.
---@class earshot.Importance
---@field size integer
---@field actor integer
---@field listener integer
---@field importance number
---@field seconds number

---@type fun(fields: table?): earshot.Importance
earshot.Importance = constructor("EarshotImportance", SIZED)

---A game event for the dialogue rules.
---@class earshot.Cue
---@field size integer
---@field actor integer
---@field cue integer
---@field to integer

---@type fun(fields: table?): earshot.Cue
earshot.Cue = constructor("EarshotCue", SIZED)

---From the game's physics. It is silent unless the force and both speeds reach the prop's thresholds.
---@class earshot.Contact
---@field size integer
---@field prop integer
---@field other integer
---@field game_id integer
---@field phase integer
---@field offset earshot.Vec3
---@field force_n number
---@field speed_m_per_s number
---@field relative_speed_m_per_s number

---@type fun(fields: table?): earshot.Contact
earshot.Contact = constructor("EarshotContact", SIZED)

---@class earshot.Stimulus
---@field size integer
---@field npc integer
---@field source integer
---@field cause integer
---@field at earshot.Vec3
---@field level integer
---@field importance number

---@type fun(fields: table?): earshot.Stimulus
earshot.Stimulus = constructor("EarshotStimulus", SIZED)

---Where an NPC is to stand, or wander, while it is idle.
---@class earshot.Post
---@field size integer
---@field npc integer
---@field at earshot.Vec3
---@field facing earshot.Vec3
---@field wander_m number

---@type fun(fields: table?): earshot.Post
earshot.Post = constructor("EarshotPost", SIZED)

---One point of a patrol.
---@class earshot.Waypoint
---@field at earshot.Vec3
---@field facing earshot.Vec3
---@field wait_s number
---@field looks_around integer

---@type fun(fields: table?): earshot.Waypoint
earshot.Waypoint = constructor("EarshotWaypoint")

---A player may move an unlocked door within 3 m, with no flags.
---@class earshot.DoorMove
---@field size integer
---@field actor integer
---@field door integer
---@field open number
---@field flags integer

---@type fun(fields: table?): earshot.DoorMove
earshot.DoorMove = constructor("EarshotDoorMove", SIZED)

---@class earshot.Volume
---@field centre earshot.Vec3
---@field half_m earshot.Vec3
---@field yaw_deg number

---@type fun(fields: table?): earshot.Volume
earshot.Volume = constructor("EarshotVolume")

---You choose the ids of boxes, zones and lights, below 2^31. An id that is in use moves or changes the thing.
---@class earshot.Box
---@field size integer
---@field id integer
---@field volume earshot.Volume
---@field material integer

---@type fun(fields: table?): earshot.Box
earshot.Box = constructor("EarshotBox", SIZED)

---Smoke, foliage, darkness or ambient noise.
---@class earshot.Zone
---@field size integer
---@field id integer
---@field volume earshot.Volume
---@field obscurance_per_m number
---@field darkness number
---@field noise_db number
---@field noise_fade_m number

---@type fun(fields: table?): earshot.Zone
earshot.Zone = constructor("EarshotZone", SIZED)

---@class earshot.Light
---@field size integer
---@field id integer
---@field follows integer
---@field at earshot.Vec3
---@field facing earshot.Vec3
---@field range_m number
---@field brightness number
---@field cone_deg number

---@type fun(fields: table?): earshot.Light
earshot.Light = constructor("EarshotLight", SIZED)

---A roll about Z, from +X towards +Y; then a pitch about X, from +Y towards +Z; then a yaw, anticlockwise as seen from
---above. Each is from -360 to 360.
---@class earshot.Rotation
---@field yaw_deg number
---@field pitch_deg number
---@field roll_deg number

---@type fun(fields: table?): earshot.Rotation
earshot.Rotation = constructor("EarshotRotation")

---A part in the level. The door "gate" of the one with id 7 is called "#7/gate".
---@class earshot.Placement
---@field size integer
---@field id integer
---@field part integer
---@field mesh integer
---@field at earshot.Vec3
---@field rotation earshot.Rotation

---@type fun(fields: table?): earshot.Placement
earshot.Placement = constructor("EarshotPlacement", SIZED)

---@class earshot.Triangle
---@field a earshot.Vec3
---@field b earshot.Vec3
---@field c earshot.Vec3
---@field material integer

---@type fun(fields: table?): earshot.Triangle
earshot.Triangle = constructor("EarshotTriangle")

---Could an eye or an ear at `listener_at` see or hear something at `source_at`?
---@class earshot.Question
---@field size integer
---@field id integer
---@field listener_at earshot.Vec3
---@field source_at earshot.Vec3
---@field kind integer
---@field archetype integer

---@type fun(fields: table?): earshot.Question
earshot.Question = constructor("EarshotQuestion", SIZED)

---A walkable route from where the actor stands.
---@class earshot.RouteRequest
---@field size integer
---@field actor integer
---@field to earshot.Vec3
---@field wander_m number

---@type fun(fields: table?): earshot.RouteRequest
earshot.RouteRequest = constructor("EarshotRouteRequest", SIZED)

---@class earshot.Quaternion
---@field x number
---@field y number
---@field z number
---@field w number

---@type fun(fields: table?): earshot.Quaternion
earshot.Quaternion = constructor("EarshotQuaternion")

---What the level does to the whole of a sound, reflections included. Where a room gives more than the walls take, a
---loss is below 0. This struct never grows.
---@class earshot.Acoustics
---@field apparent_at earshot.Vec3
---@field loss_db number
---@field loss_without_distance_db number
---@field obstruction number
---@field occlusion number
---@field low_pass_hz number
---@field high_pass_hz number
---@field enclosure number
---@field tap_delay_ms number[]
---@field tap_gain_db number[]

---@type fun(fields: table?): earshot.Acoustics
earshot.Acoustics = constructor("EarshotAcoustics")

---The room's reverb. All zeroes is open air, and is what a 0.1 server gives. This struct never grows.
---@class earshot.Reverb
---@field reflections_gain_db number
---@field listener_decay_s number
---@field source_decay_s number
---@field treble_decay_ratio number
---@field bass_decay_ratio number

---@type fun(fields: table?): earshot.Reverb
earshot.Reverb = constructor("EarshotReverb")

---@class earshot.Hint
---@field size integer
---@field listener integer
---@field emitter integer
---@field bucket integer
---@field relation integer
---@field importance number
---@field age_s number
---@field acoustics earshot.Acoustics
---@field reverb earshot.Reverb
---@field direct_loss_db number
---@field reflected_loss_db number

---@type fun(fields: table?): earshot.Hint
earshot.Hint = constructor("EarshotHint", SIZED)

---A sound that reaches a listener.
---@class earshot.Sound
---@field size integer
---@field listener integer
---@field emitter integer
---@field game_id integer
---@field instance integer
---@field flags integer
---@field category integer
---@field seed integer
---@field kind integer
---@field recipe integer
---@field surface integer
---@field footwear integer
---@field level_db number
---@field parameters number[]
---@field fade_db number

---@type fun(fields: table?): earshot.Sound
earshot.Sound = constructor("EarshotSound", SIZED)

---A line for the listener to play. It cuts off the speaker's earlier one.
---@class earshot.Line
---@field size integer
---@field listener integer
---@field speaker integer
---@field line integer
---@field character integer
---@field variant integer
---@field audience integer
---@field priority integer

---@type fun(fields: table?): earshot.Line
earshot.Line = constructor("EarshotLine", SIZED)

---@class earshot.CategoryMix
---@field gain_db number[]
---@field low_pass_hz number[]
---@field high_pass_hz number[]
---@field priority number[]
---@field enemy_gain_db number
---@field ally_gain_db number

---@type fun(fields: table?): earshot.CategoryMix
earshot.CategoryMix = constructor("EarshotCategoryMix")

---@class earshot.MixTable
---@field size integer
---@field ally_ultimate_gain_db number
---@field wall_loss_share number
---@field categories earshot.CategoryMix[]
---@field room_gain_share number

---@type fun(fields: table?): earshot.MixTable
earshot.MixTable = constructor("EarshotMixTable", SIZED)

---As the parameter runs from `from` to `to`, each pair runs from its first value to its second. Beyond, it stays.
---@class earshot.Curve
---@field parameter integer
---@field from number
---@field to number
---@field gain_db number[]
---@field pitch_semitones number[]
---@field delay_ms number[]

---@type fun(fields: table?): earshot.Curve
earshot.Curve = constructor("EarshotCurve")

---@class earshot.Layer
---@field variants integer
---@field bank integer
---@field gain_db number
---@field delay_ms number
---@field jitter_db number
---@field jitter_semitones number
---@field signature_db number
---@field signature_semitones number
---@field signature_ms number
---@field curve_count integer
---@field curves earshot.Curve[]

---@type fun(fields: table?): earshot.Layer
earshot.Layer = constructor("EarshotLayer")

---How to build a sound from layers. You may also fill one yourself.
---@class earshot.Recipe
---@field size integer
---@field layer_count integer
---@field layers earshot.Layer[]

---@type fun(fields: table?): earshot.Recipe
earshot.Recipe = constructor("EarshotRecipe", SIZED)

---@class earshot.Connected
---@field size integer
---@field role integer
---@field team integer
---@field tick_hz integer
---@field resumed integer
---@field at earshot.Vec3
---@field facing earshot.Vec3
---@field run integer
---@field restored integer
---@field resets integer
---@field loaded integer

---@type fun(fields: table?): earshot.Connected
earshot.Connected = constructor("EarshotConnected", SIZED)

---@class earshot.Ended
---@field size integer
---@field reason integer

---@type fun(fields: table?): earshot.Ended
earshot.Ended = constructor("EarshotEnded", SIZED)

---The server rejected a command, which changed nothing.
---@class earshot.Rejected
---@field size integer
---@field reason integer
---@field command earshot.Text
---@field detail earshot.Text
---@field subject integer

---@type fun(fields: table?): earshot.Rejected
earshot.Rejected = constructor("EarshotRejected", SIZED)

---@class earshot.Corrected
---@field size integer
---@field why integer
---@field teleports integer
---@field at earshot.Vec3
---@field facing earshot.Vec3

---@type fun(fields: table?): earshot.Corrected
earshot.Corrected = constructor("EarshotCorrected", SIZED)

---@class earshot.Route
---@field size integer
---@field actor integer
---@field goal earshot.Vec3
---@field reachable integer
---@field point_count integer
---@field points earshot.Vec3[]

---@type fun(fields: table?): earshot.Route
earshot.Route = constructor("EarshotRoute", SIZED)

---@class earshot.Answer
---@field size integer
---@field id integer
---@field clear_view number
---@field heard integer
---@field level_db number
---@field threshold_db number

---@type fun(fields: table?): earshot.Answer
earshot.Answer = constructor("EarshotAnswer", SIZED)

---@class earshot.Tick
---@field size integer
---@field tick integer
---@field time_ms integer
---@field work_us integer
---@field late_ticks integer

---@type fun(fields: table?): earshot.Tick
earshot.Tick = constructor("EarshotTick", SIZED)

---@class earshot.SoundEvent
---@field sound earshot.Sound
---@field reserved integer[]
---@field hint earshot.Hint

---@type fun(fields: table?): earshot.SoundEvent
earshot.SoundEvent = constructor("EarshotSoundEvent")

---@class earshot.Alert
---@field size integer
---@field npc integer
---@field level integer
---@field previous integer
---@field cause integer

---@type fun(fields: table?): earshot.Alert
earshot.Alert = constructor("EarshotAlert", SIZED)

---@class earshot.LifeChange
---@field size integer
---@field actor integer
---@field life integer

---@type fun(fields: table?): earshot.LifeChange
earshot.LifeChange = constructor("EarshotLifeChange", SIZED)

---@class earshot.Percept
---@field size integer
---@field what integer
---@field npc integer
---@field target integer
---@field believed_at earshot.Vec3
---@field again integer
---@field cause integer
---@field importance number

---@type fun(fields: table?): earshot.Percept
earshot.Percept = constructor("EarshotPercept", SIZED)

---@class earshot.Bark
---@field size integer
---@field npc integer
---@field reason integer

---@type fun(fields: table?): earshot.Bark
earshot.Bark = constructor("EarshotBark", SIZED)

---An NPC has given up on getting somewhere, and goes on with something else.
---@class earshot.Stuck
---@field size integer
---@field npc integer
---@field at earshot.Vec3
---@field goal earshot.Vec3

---@type fun(fields: table?): earshot.Stuck
earshot.Stuck = constructor("EarshotStuck", SIZED)

---An NPC sets out on a link. The server moves it to the other end, and the game can play an animation for that long.
---@class earshot.Traversal
---@field size integer
---@field npc integer
---@field kind integer
---@field from earshot.Vec3
---@field to earshot.Vec3
---@field takes_s number

---@type fun(fields: table?): earshot.Traversal
earshot.Traversal = constructor("EarshotTraversal", SIZED)

---An NPC heard a sound.
---@class earshot.Heard
---@field size integer
---@field npc integer
---@field emitter integer
---@field kind integer
---@field game_id integer
---@field level_db number
---@field believed_at earshot.Vec3
---@field from earshot.Vec3
---@field degree integer
---@field importance number

---@type fun(fields: table?): earshot.Heard
earshot.Heard = constructor("EarshotHeard", SIZED)

---@class earshot.Presence
---@field size integer
---@field actor integer
---@field kind integer
---@field name earshot.Text

---@type fun(fields: table?): earshot.Presence
earshot.Presence = constructor("EarshotPresence", SIZED)

---A sound at its source, regardless of who hears it.
---@class earshot.SoundMade
---@field size integer
---@field emitter integer
---@field kind integer
---@field surface integer
---@field game_id integer
---@field at earshot.Vec3
---@field level_db number
---@field blow integer
---@field flags integer

---@type fun(fields: table?): earshot.SoundMade
earshot.SoundMade = constructor("EarshotSoundMade", SIZED)

---Why an NPC did or did not notice something.
---@class earshot.Explanation
---@field size integer
---@field npc integer
---@field source integer
---@field sense integer
---@field noticed integer
---@field text earshot.Text

---@type fun(fields: table?): earshot.Explanation
earshot.Explanation = constructor("EarshotExplanation", SIZED)

---@class earshot.EventAs
---@field connected earshot.Connected
---@field ended earshot.Ended
---@field rejected earshot.Rejected
---@field corrected earshot.Corrected
---@field route earshot.Route
---@field answer earshot.Answer
---@field tick earshot.Tick
---@field sound earshot.SoundEvent
---@field line earshot.Line
---@field alert earshot.Alert
---@field life earshot.LifeChange
---@field door earshot.Door
---@field percept earshot.Percept
---@field bark earshot.Bark
---@field intent earshot.Intent
---@field stuck earshot.Stuck
---@field traversal earshot.Traversal
---@field heard earshot.Heard
---@field presence earshot.Presence
---@field sound_made earshot.SoundMade
---@field explanation earshot.Explanation
---@field placement earshot.Placement
---@field reserved integer[]

---@type fun(fields: table?): earshot.EventAs
earshot.EventAs = constructor("EarshotEventAs")

---This struct keeps its size for good: its members grow into `reserved`.
---@class earshot.Event
---@field type integer
---@field as earshot.EventAs

---@type fun(fields: table?): earshot.Event
earshot.Event = constructor("EarshotEvent")

---One emitter's hint, smoothed. All zeroes is a fresh one, which takes its first hint at once. It never grows.
---@class earshot.Smoother
---@field started integer
---@field importance number
---@field bucket_shares number[]
---@field enemy_share number
---@field ally_share number
---@field acoustics earshot.Acoustics
---@field reverb earshot.Reverb
---@field reserved number

---@type fun(fields: table?): earshot.Smoother
earshot.Smoother = constructor("EarshotSmoother")

---All that one playing sound needs, in physical units.
---@class earshot.Voice
---@field size integer
---@field importance number
---@field make_up_db number
---@field gain_db number
---@field priority number
---@field acoustics earshot.Acoustics
---@field reverb earshot.Reverb
---@field decay_s number
---@field tail_share number

---@type fun(fields: table?): earshot.Voice
earshot.Voice = constructor("EarshotVoice", SIZED)

---Obstruction and occlusion drive the project's own curves; `loss_db` and the filters are for a project without.
---@class earshot.Wwise
---@field size integer
---@field importance number
---@field make_up_db number
---@field loss_db number
---@field low_pass number
---@field high_pass number
---@field priority number
---@field obstruction number
---@field occlusion number
---@field tap_delay_s number[]
---@field tap_send number[]
---@field dry number
---@field reverb_send number
---@field decay_time_s number
---@field hf_damping number

---@type fun(fields: table?): earshot.Wwise
earshot.Wwise = constructor("EarshotWwise", SIZED)

---@class earshot.Fmod
---@field size integer
---@field importance number
---@field volume number
---@field low_pass_hz number
---@field high_pass_hz number
---@field priority integer
---@field make_up_volume number
---@field direct_occlusion number
---@field reverb_occlusion number
---@field tap_delay_ms number[]
---@field tap_volume number[]
---@field dry number
---@field reverb_send number
---@field decay_time_ms number
---@field hf_decay_percent number

---@type fun(fields: table?): earshot.Fmod
earshot.Fmod = constructor("EarshotFmod", SIZED)

---@class earshot.Openal
---@field size integer
---@field gain number
---@field gain_hf number
---@field gain_lf number
---@field tap_delay_s number[]
---@field tap_gain number[]
---@field tap_direction earshot.Vec3[]
---@field dry number
---@field reverb_send number
---@field decay_time_s number
---@field decay_hf_ratio number
---@field decay_lf_ratio number
---@field density number

---@type fun(fields: table?): earshot.Openal
earshot.Openal = constructor("EarshotOpenal", SIZED)

---Play your samples[layer][bank][variant].
---@class earshot.LayerChoice
---@field bank integer
---@field variant integer
---@field gain_db number
---@field pitch number
---@field delay_ms number

---@type fun(fields: table?): earshot.LayerChoice
earshot.LayerChoice = constructor("EarshotLayerChoice")

---@class earshot.Variation
---@field size integer
---@field layer_count integer
---@field layers earshot.LayerChoice[]

---@type fun(fields: table?): earshot.Variation
earshot.Variation = constructor("EarshotVariation", SIZED)

---Send its first `length` bytes as one message. This struct never grows.
---@class earshot.Packet
---@field peer (integer|ffi.cdata*)
---@field reliable integer
---@field length integer
---@field bytes integer[]

---@type fun(fields: table?): earshot.Packet
earshot.Packet = constructor("EarshotPacket")

---@class earshot.Options
---@field size integer
---@field wants integer
---@field patience_s number
---@field loading_patience_s number
---@field reconnect_patience_s number
---@field reserved integer
---@field role integer
---@field team integer
---@field name earshot.Text
---@field resize ffi.cdata*
---@field log ffi.cdata*
---@field user ffi.cdata*

---@type fun(fields: table?): earshot.Options
earshot.Options = constructor("EarshotOptions", SIZED)

---@class earshot.Connection
---@field size integer
---@field state integer
---@field reason integer
---@field round_trip_ms number
---@field loss number
---@field silent_s number
---@field bytes_received (integer|ffi.cdata*)
---@field bytes_sent (integer|ffi.cdata*)
---@field explanation earshot.Text

---@type fun(fields: table?): earshot.Connection
earshot.Connection = constructor("EarshotConnection", SIZED)

---The same through hooks, for a transport that the SDK can call by itself.
---@class earshot.Link
---@field size integer
---@field in_process integer
---@field send ffi.cdata*
---@field receive ffi.cdata*
---@field release ffi.cdata*
---@field user ffi.cdata*

---@type fun(fields: table?): earshot.Link
earshot.Link = constructor("EarshotLink", SIZED)

---Why a call failed, as one line for a person, such as `keep.json:12: no material is named "stone"`. It is empty after
---a success. Wherever one is asked for, it may be null. This struct never grows.
---@class earshot.Reason
---@field text earshot.Text

---@type fun(fields: table?): earshot.Reason
earshot.Reason = constructor("EarshotReason")

---All zeroes but for `size` is the built-in world, or a level of nothing but the triangles that you add.
---@class earshot.LevelDef
---@field size integer
---@field threads integer
---@field no_cache integer
---@field scale number
---@field path string
---@field settings string
---@field cache_folder string
---@field importer string
---@field resize ffi.cdata*
---@field run_jobs ffi.cdata*
---@field user ffi.cdata*

---@type fun(fields: table?): earshot.LevelDef
earshot.LevelDef = constructor("EarshotLevelDef", SIZED)

---@class earshot.Progress
---@field size integer
---@field state integer
---@field done number
---@field stage earshot.Text

---@type fun(fields: table?): earshot.Progress
earshot.Progress = constructor("EarshotProgress", SIZED)

---@class earshot.ProbeQuery
---@field size integer
---@field source earshot.Vec3
---@field ear earshot.Vec3
---@field facing earshot.Vec3
---@field range_m number

---@type fun(fields: table?): earshot.ProbeQuery
earshot.ProbeQuery = constructor("EarshotProbeQuery", SIZED)

---Set `size`, call earshot_server_defaults(), and change what you need.
---@class earshot.ServerDef
---@field size integer
---@field tick_hz integer
---@field seed integer
---@field threads integer
---@field max_clients integer
---@field scattered_npcs integer
---@field sheds_work integer
---@field live_tuning integer
---@field insecure integer
---@field max_per_address integer
---@field max_hosted_actors integer
---@field repeatable integer
---@field no_withholding integer
---@field bytes_per_s integer
---@field loudest_impact integer
---@field view_range_m number
---@field heard_step_deg number
---@field max_speed_m_per_s number
---@field max_climb_m number
---@field impact_reach_m number
---@field match string
---@field record string
---@field log ffi.cdata*
---@field run_jobs ffi.cdata*
---@field user ffi.cdata*

---@type fun(fields: table?): earshot.ServerDef
earshot.ServerDef = constructor("EarshotServerDef", SIZED)

---@class earshot.ServerInfo
---@field size integer
---@field state integer
---@field tick (integer|ffi.cdata*)
---@field time_s number
---@field clients integer
---@field port integer
---@field inspector_port integer
---@field tick_ms number
---@field failure earshot.Reason

---@type fun(fields: table?): earshot.ServerInfo
earshot.ServerInfo = constructor("EarshotServerInfo", SIZED)

---A phrase in English. Never null.
---@param status integer
---@return string?
function earshot.status_text(status)
    return optional_text(C.earshot_status_text(status))
end

---Only the latest pose of each actor is sent, so call this as often as you like. Moving makes footsteps. A host's pose
---keeps its place among the commands, and is rejected where the actor is not there.
---@param pose table? an earshot.Pose, or its fields
---@return true?, string? why, integer? status
function Client:set_pose(pose)
    return outcome(C.earshot_set_pose(self.handle, struct(earshot.Pose, pose)), true)
end

---Times a step to your animation. It replaces the one that moving would have made.
---@param footstep table? an earshot.Footstep, or its fields
---@return true?, string? why, integer? status
function Client:footstep(footstep)
    return outcome(C.earshot_footstep(self.handle, struct(earshot.Footstep, footstep)), true)
end

---@param impact table? an earshot.Impact, or its fields
---@return true?, string? why, integer? status
function Client:impact(impact)
    return outcome(C.earshot_impact(self.handle, struct(earshot.Impact, impact)), true)
end

---@param noise table? an earshot.Noise, or its fields
---@return true?, string? why, integer? status
function Client:noise(noise)
    return outcome(C.earshot_noise(self.handle, struct(earshot.Noise, noise)), true)
end

---A looping sound that follows its actor. With the `game_id` of one that is playing, this changes it.
---@param noise table? an earshot.Noise, or its fields
---@return true?, string? why, integer? status
function Client:start_sound(noise)
    return outcome(C.earshot_start_sound(self.handle, struct(earshot.Noise, noise)), true)
end

---@param actor integer
---@param game_id integer
---@return true?, string? why, integer? status
function Client:stop_sound(actor, game_id)
    return outcome(C.earshot_stop_sound(self.handle, actor, game_id), true)
end

---@param drive table? an earshot.Drive, or its fields
---@return true?, string? why, integer? status
function Client:drive(drive)
    return outcome(C.earshot_drive(self.handle, struct(earshot.Drive, drive)), true)
end

---@param shot table? an earshot.Shot, or its fields
---@return true?, string? why, integer? status
function Client:shot(shot)
    return outcome(C.earshot_shot(self.handle, struct(earshot.Shot, shot)), true)
end

---@param ability table? an earshot.Ability, or its fields
---@return true?, string? why, integer? status
function Client:ability(ability)
    return outcome(C.earshot_ability(self.handle, struct(earshot.Ability, ability)), true)
end

---@param cue table? an earshot.Cue, or its fields
---@return true?, string? why, integer? status
function Client:cue(cue)
    return outcome(C.earshot_cue(self.handle, struct(earshot.Cue, cue)), true)
end

---@param actor integer
---@param character integer
---@return true?, string? why, integer? status
function Client:set_character(actor, character)
    return outcome(C.earshot_set_character(self.handle, actor, character), true)
end

---@param move table? an earshot.DoorMove, or its fields
---@return true?, string? why, integer? status
function Client:move_door(move)
    return outcome(C.earshot_move_door(self.handle, struct(earshot.DoorMove, move)), true)
end

---Answered by EARSHOT_EVENT_ROUTE. A player may ask about twice a second.
---@param request table? an earshot.RouteRequest, or its fields
---@return true?, string? why, integer? status
function Client:ask_route(request)
    return outcome(C.earshot_ask_route(self.handle, struct(earshot.RouteRequest, request)), true)
end

---Answered by EARSHOT_EVENT_ANSWER. Observers may ask too.
---@param question table? an earshot.Question, or its fields
---@return true?, string? why, integer? status
function Client:ask(question)
    return outcome(C.earshot_ask(self.handle, struct(earshot.Question, question)), true)
end

---For `seconds`, up to 60, EARSHOT_EVENT_EXPLANATION says why this NPC does or does not notice things. It replaces the
---NPC that you named before. It is for debugging, and costs the server time. Observers may ask too.
---@param npc integer
---@param seconds number
---@return true?, string? why, integer? status
function Client:explain(npc, seconds)
    return outcome(C.earshot_explain(self.handle, npc, seconds), true)
end

---@param spawn table? an earshot.Spawn, or its fields
---@return true?, string? why, integer? status
function Client:spawn(spawn)
    return outcome(C.earshot_spawn(self.handle, struct(earshot.Spawn, spawn)), true)
end

---@param actor integer
---@return true?, string? why, integer? status
function Client:remove(actor)
    return outcome(C.earshot_remove(self.handle, actor), true)
end

---For actors that you do not pose: a connected player, who gets a correction, or an NPC that Earshot moves.
---@param teleport table? an earshot.Teleport, or its fields
---@return true?, string? why, integer? status
function Client:teleport(teleport)
    return outcome(C.earshot_teleport(self.handle, struct(earshot.Teleport, teleport)), true)
end

---`life` is an EarshotLife. One who is knocked out wakes after `seconds`, or with 0 never.
---@param actor integer
---@param life integer
---@param seconds number
---@return true?, string? why, integer? status
function Client:set_life(actor, life, seconds)
    return outcome(C.earshot_set_life(self.handle, actor, life, seconds), true)
end

---@param actor integer
---@param faction integer
---@return true?, string? why, integer? status
function Client:set_faction(actor, faction)
    return outcome(C.earshot_set_faction(self.handle, actor, faction), true)
end

---@param actor integer
---@param team integer
---@return true?, string? why, integer? status
function Client:set_team(actor, team)
    return outcome(C.earshot_set_team(self.handle, actor, team), true)
end

---@param actor integer
---@param archetype integer
---@return true?, string? why, integer? status
function Client:set_archetype(actor, archetype)
    return outcome(C.earshot_set_archetype(self.handle, actor, archetype), true)
end

---`sense` is an EarshotSense. Off is invisibility, or silence to NPCs.
---@param actor integer
---@param sense integer
---@param on boolean
---@return true?, string? why, integer? status
function Client:set_detectable(actor, sense, on)
    return outcome(C.earshot_set_detectable(self.handle, actor, sense, on), true)
end

---Blinds or deafens; 0 seconds ends that.
---@param actor integer
---@param sense integer
---@param seconds number
---@return true?, string? why, integer? status
function Client:impair(actor, sense, seconds)
    return outcome(C.earshot_impair(self.handle, actor, sense, seconds), true)
end

---From 0 to 1, where the game knows better than Earshot how well lit the actor is; -1 has it measured again.
---@param actor integer
---@param light number
---@return true?, string? why, integer? status
function Client:set_light_level(actor, light)
    return outcome(C.earshot_set_light_level(self.handle, actor, light), true)
end

---Whether moving makes footsteps, and the material of all its steps; 0 looks at the floor.
---@param actor integer
---@param derived boolean
---@param surface integer
---@return true?, string? why, integer? status
function Client:set_footwork(actor, derived, surface)
    return outcome(C.earshot_set_footwork(self.handle, actor, derived, surface), true)
end

---@param contact table? an earshot.Contact, or its fields
---@return true?, string? why, integer? status
function Client:contact(contact)
    return outcome(C.earshot_contact(self.handle, struct(earshot.Contact, contact)), true)
end

---A touch with no contact of its own, as by a rope.
---@param actor integer
---@param prop integer
---@return true?, string? why, integer? status
function Client:touch(actor, prop)
    return outcome(C.earshot_touch(self.handle, actor, prop), true)
end

---The prop's physics has woken, so it may settle for a while without alarming anybody.
---@param prop integer
---@return true?, string? why, integer? status
function Client:wake_prop(prop)
    return outcome(C.earshot_wake_prop(self.handle, prop), true)
end

---@param attacker integer
---@param target integer
---@return true?, string? why, integer? status
function Client:damage(attacker, target)
    return outcome(C.earshot_damage(self.handle, attacker, target), true)
end

---@param importance table? an earshot.Importance, or its fields
---@return true?, string? why, integer? status
function Client:importance(importance)
    return outcome(C.earshot_importance(self.handle, struct(earshot.Importance, importance)), true)
end

---@param stimulus table? an earshot.Stimulus, or its fields
---@return true?, string? why, integer? status
function Client:stimulus(stimulus)
    return outcome(C.earshot_stimulus(self.handle, struct(earshot.Stimulus, stimulus)), true)
end

---`level` is an EarshotAlertLevel, which then decays as usual.
---@param npc integer
---@param level integer
---@return true?, string? why, integer? status
function Client:set_alert(npc, level)
    return outcome(C.earshot_set_alert(self.handle, npc, level), true)
end

---Keeps the NPC at `level` or above whenever it is awake, as during an alarm. EARSHOT_IDLE lets it calm down again.
---@param npc integer
---@param level integer
---@return true?, string? why, integer? status
function Client:hold_alert(npc, level)
    return outcome(C.earshot_hold_alert(self.handle, npc, level), true)
end

---A `target` of 0 is everybody.
---@param npc integer
---@param target integer
---@return true?, string? why, integer? status
function Client:forget(npc, target)
    return outcome(C.earshot_forget(self.handle, npc, target), true)
end

---@param post table? an earshot.Post, or its fields
---@return true?, string? why, integer? status
function Client:set_post(post)
    return outcome(C.earshot_set_post(self.handle, struct(earshot.Post, post)), true)
end

---Takes over the post or patrol that the world file gives the NPC `of`, as a relief or a respawned guard would.
---@param npc integer
---@param of integer
---@return true?, string? why, integer? status
function Client:set_routine(npc, of)
    return outcome(C.earshot_set_routine(self.handle, npc, of), true)
end

---While idle it walks from each point to the next, and after the last to the first, or with `back_and_forth` back the
---way that it came. Up to EARSHOT_MAX_WAYPOINTS, which are copied. With none, it holds a post where it stands.
---@param npc integer
---@param back_and_forth integer
---@param points (table|ffi.cdata*)? a list, or an array from ffi.new
---@return true?, string? why, integer? status
function Client:set_patrol(npc, back_and_forth, points)
    local points_array, points_count = array("EarshotWaypoint", points)
    return outcome(C.earshot_set_patrol(self.handle, npc, back_and_forth, points_array, points_count), true)
end

---@param door integer
---@param locked boolean
---@return true?, string? why, integer? status
function Client:lock_door(door, locked)
    return outcome(C.earshot_lock_door(self.handle, door, locked), true)
end

---@param box table? an earshot.Box, or its fields
---@return true?, string? why, integer? status
function Client:set_box(box)
    return outcome(C.earshot_set_box(self.handle, struct(earshot.Box, box)), true)
end

---@param id integer
---@return true?, string? why, integer? status
function Client:remove_box(id)
    return outcome(C.earshot_remove_box(self.handle, id), true)
end

---@param zone table? an earshot.Zone, or its fields
---@return true?, string? why, integer? status
function Client:set_zone(zone)
    return outcome(C.earshot_set_zone(self.handle, struct(earshot.Zone, zone)), true)
end

---@param id integer
---@return true?, string? why, integer? status
function Client:remove_zone(id)
    return outcome(C.earshot_remove_zone(self.handle, id), true)
end

---@param light table? an earshot.Light, or its fields
---@return true?, string? why, integer? status
function Client:set_light(light)
    return outcome(C.earshot_set_light(self.handle, struct(earshot.Light, light)), true)
end

---@param id integer
---@return true?, string? why, integer? status
function Client:remove_light(id)
    return outcome(C.earshot_remove_light(self.handle, id), true)
end

---These two are for the zones and lights of the world file, and of parts.
---@param zone integer
---@param on boolean
---@return true?, string? why, integer? status
function Client:switch_zone(zone, on)
    return outcome(C.earshot_switch_zone(self.handle, zone, on), true)
end

---@param light integer
---@param on boolean
---@return true?, string? why, integer? status
function Client:switch_light(light, on)
    return outcome(C.earshot_switch_light(self.handle, light, on), true)
end

---Places a part, with its doors, lights, zones, spawns, NPCs and props. An id that is in use moves it, or with another
---part replaces it. One that the world file placed can be moved, and needs no `part` for that.
---@param placement table? an earshot.Placement, or its fields
---@return true?, string? why, integer? status
function Client:place(placement)
    return outcome(C.earshot_place(self.handle, struct(earshot.Placement, placement)), true)
end

---Removes it, and all that came with it.
---@param id integer
---@return true?, string? why, integer? status
function Client:unplace(id)
    return outcome(C.earshot_unplace(self.handle, id), true)
end

---Sends up to EARSHOT_MAX_TRIANGLES, to the nearest millimetre, for you to place any number of times. They are copied.
---You choose the id, from 1 to 2^31 - 1. A mesh can be replaced or removed only while no placement uses it.
---@param id integer
---@param triangles (table|ffi.cdata*)? a list, or an array from ffi.new
---@return true?, string? why, integer? status
function Client:set_mesh(id, triangles)
    local triangles_array, triangles_count = array("EarshotTriangle", triangles)
    return outcome(C.earshot_set_mesh(self.handle, id, triangles_array, triangles_count), true)
end

---@param id integer
---@return true?, string? why, integer? status
function Client:remove_mesh(id)
    return outcome(C.earshot_remove_mesh(self.handle, id), true)
end

---Ends the match and starts it afresh. Every client, this one too, gets EARSHOT_EVENT_RECONNECTING with
---EARSHOT_MATCH_RESET, and then EARSHOT_EVENT_CONNECTED with `resumed` 0. Commands given before that are lost.
---@return true?, string? why, integer? status
function Client:reset_match()
    return outcome(C.earshot_reset_match(self.handle), true)
end

---For ranges and speeds. 0 for an unknown engine.
---@param engine integer
---@return number
function earshot.metres_per_unit(engine)
    return C.earshot_metres_per_unit(engine)
end

---Also for offsets and velocities.
---@param engine integer
---@param point table? an earshot.Vec3, or its fields
---@param result earshot.Vec3? to fill, in place of a new one
---@return earshot.Vec3?, string? why, integer? status
function earshot.point_from_engine(engine, point, result)
    result = result or earshot.Vec3()
    return outcome(C.earshot_point_from_engine(engine, struct(earshot.Vec3, point), result), result)
end

---@param engine integer
---@param point table? an earshot.Vec3, or its fields
---@param result earshot.Vec3? to fill, in place of a new one
---@return earshot.Vec3?, string? why, integer? status
function earshot.point_to_engine(engine, point, result)
    result = result or earshot.Vec3()
    return outcome(C.earshot_point_to_engine(engine, struct(earshot.Vec3, point), result), result)
end

---These keep the length.
---@param engine integer
---@param direction table? an earshot.Vec3, or its fields
---@param result earshot.Vec3? to fill, in place of a new one
---@return earshot.Vec3?, string? why, integer? status
function earshot.direction_from_engine(engine, direction, result)
    result = result or earshot.Vec3()
    return outcome(C.earshot_direction_from_engine(engine, struct(earshot.Vec3, direction), result), result)
end

---@param engine integer
---@param direction table? an earshot.Vec3, or its fields
---@param result earshot.Vec3? to fill, in place of a new one
---@return earshot.Vec3?, string? why, integer? status
function earshot.direction_to_engine(engine, direction, result)
    result = result or earshot.Vec3()
    return outcome(C.earshot_direction_to_engine(engine, struct(earshot.Vec3, direction), result), result)
end

---On the engine's side the half sizes are in its units, and the yaw is its own rotation about its up axis, in degrees.
---@param engine integer
---@param volume table? an earshot.Volume, or its fields
---@param result earshot.Volume? to fill, in place of a new one
---@return earshot.Volume?, string? why, integer? status
function earshot.volume_from_engine(engine, volume, result)
    result = result or earshot.Volume()
    return outcome(C.earshot_volume_from_engine(engine, struct(earshot.Volume, volume), result), result)
end

---@param engine integer
---@param volume table? an earshot.Volume, or its fields
---@param result earshot.Volume? to fill, in place of a new one
---@return earshot.Volume?, string? why, integer? status
function earshot.volume_to_engine(engine, volume, result)
    result = result or earshot.Volume()
    return outcome(C.earshot_volume_to_engine(engine, struct(earshot.Volume, volume), result), result)
end

---For a placement, from the engine's own quaternion, which need not be of unit length.
---@param engine integer
---@param rotation table? an earshot.Quaternion, or its fields
---@param result earshot.Rotation? to fill, in place of a new one
---@return earshot.Rotation?, string? why, integer? status
function earshot.rotation_from_engine(engine, rotation, result)
    result = result or earshot.Rotation()
    return outcome(C.earshot_rotation_from_engine(engine, struct(earshot.Quaternion, rotation), result), result)
end

---Moves towards `hint` by `elapsed_s`: in about 50 ms into a better bucket, more slowly into a worse one. With a null
---hint, or one more than half a second old, it fades to neutral: the plain distance mix, never Cull.
---@param smoother earshot.Smoother
---@param hint table? an earshot.Hint, or its fields
---@param elapsed_s number
---@return true?, string? why, integer? status
function earshot.smooth(smoother, hint, elapsed_s)
    return outcome(C.earshot_smooth(smoother, struct(earshot.Hint, hint), elapsed_s), true)
end

---`sound_flags` are the sound's own, or 0. A null table gives no make-up gain and a middling priority.
---@param table table? an earshot.MixTable, or its fields
---@param smoother table? an earshot.Smoother, or its fields
---@param category integer
---@param sound_flags integer
---@param voice earshot.Voice? to fill, in place of a new one
---@return earshot.Voice?, string? why, integer? status
function earshot.mix_voice(table, smoother, category, sound_flags, voice)
    voice = voice or earshot.Voice()
    return outcome(C.earshot_mix_voice(struct(earshot.MixTable, table), struct(earshot.Smoother, smoother), category,
        sound_flags, voice), voice)
end

---@param voice table? an earshot.Voice, or its fields
---@param wwise earshot.Wwise? to fill, in place of a new one
---@return earshot.Wwise?, string? why, integer? status
function earshot.to_wwise(voice, wwise)
    wwise = wwise or earshot.Wwise()
    return outcome(C.earshot_to_wwise(struct(earshot.Voice, voice), wwise), wwise)
end

---@param voice table? an earshot.Voice, or its fields
---@param fmod earshot.Fmod? to fill, in place of a new one
---@return earshot.Fmod?, string? why, integer? status
function earshot.to_fmod(voice, fmod)
    fmod = fmod or earshot.Fmod()
    return outcome(C.earshot_to_fmod(struct(earshot.Voice, voice), fmod), fmod)
end

---@param voice table? an earshot.Voice, or its fields
---@param openal earshot.Openal? to fill, in place of a new one
---@return earshot.Openal?, string? why, integer? status
function earshot.to_openal(voice, openal)
    openal = openal or earshot.Openal()
    return outcome(C.earshot_to_openal(struct(earshot.Voice, voice), openal), openal)
end

---Depends on its arguments alone, so every client chooses alike, whatever it missed. No layer with two variants or more
---repeats one in a character's next sound. Call it again at each update of a running sound: the variants stay, while
---gain and pitch follow the parameters. A fixed sound, or a null recipe, gives one unvaried layer. Each layer's gain
---includes the sound's `fade_db`.
---@param recipe table? an earshot.Recipe, or its fields
---@param sound table? an earshot.Sound, or its fields
---@param variation earshot.Variation? to fill, in place of a new one
---@return earshot.Variation?, string? why, integer? status
function earshot.vary(recipe, sound, variation)
    variation = variation or earshot.Variation()
    return outcome(C.earshot_vary(struct(earshot.Recipe, recipe), struct(earshot.Sound, sound), variation), variation)
end

---Such as "1.2.0".
---@return string?
function earshot.version()
    return optional_text(C.earshot_version())
end

---Seconds on a clock that never jumps.
---@return number
function earshot.clock_s()
    return C.earshot_clock_s()
end

---Starts to connect; an event tells how that ends. `host` is a name or an IPv4 address. `token` is null for a server
---without a key. If the link later breaks, the SDK connects again by itself. The server keeps your actors for 15 s.
---After that, or if it has restarted, the SDK restores a host's actors, doors, alert levels, boxes, zones and lights.
---@param host string?
---@param port integer
---@param token string?
---@return true?, string? why, integer? status
function Client:connect(host, port, token)
    return outcome(C.earshot_connect(self.handle, host, port, token), true)
end

---Carries on with the same match after EARSHOT_EVENT_DISCONNECTED, perhaps at another address or with a fresh token,
---where earshot_connect() would start a new one.
---@param host string?
---@param port integer
---@param token string?
---@return true?, string? why, integer? status
function Client:reconnect(host, port, token)
    return outcome(C.earshot_reconnect(self.handle, host, port, token), true)
end

---Commands that have not yet arrived are lost. The client may connect again.
---@return true?, string? why, integer? status
function Client:disconnect()
    return outcome(C.earshot_disconnect(self.handle), true)
end

---Receives. Call it every frame, with the time on any steady clock. A pause of up to 20 s, as for a level load, does no
---harm. Unless you have flushed since the last update, it also sends what is waiting.
---@param now_s number
---@return true?, string? why, integer? status
function Client:update(now_s)
    return outcome(C.earshot_update(self.handle, now_s), true)
end

---Call it at the end of each frame, to send a frame sooner. To a server in another process, poses go at most twice a
---tick by the clock of earshot_update(), unless a command goes with them.
---@return true?, string? why, integer? status
function Client:flush()
    return outcome(C.earshot_flush(self.handle), true)
end

---The oldest event, or EARSHOT_NOT_FOUND. A client that lets 131,072 pile up is disconnected.
---@param event earshot.Event? to fill, in place of a new one
---@return earshot.Event?, string? why, integer? status
function Client:poll(event)
    event = event or earshot.Event()
    return outcome(C.earshot_poll(self.handle, event), event)
end

---@param connection earshot.Connection? to fill, in place of a new one
---@return earshot.Connection?, string? why, integer? status
function Client:get_connection(connection)
    connection = connection or earshot.Connection()
    return outcome(C.earshot_get_connection(self.handle, connection), connection)
end

---As earshot_connect(), with no socket. After each update and flush, take every packet and send it to the server's
---game, and pass in each one that comes back.
---@param token string?
---@return true?, string? why, integer? status
function Client:connect_carried(token)
    return outcome(C.earshot_connect_carried(self.handle, token), true)
end

---The oldest packet for the server, or EARSHOT_NOT_FOUND.
---@param packet earshot.Packet? to fill, in place of a new one
---@return earshot.Packet?, string? why, integer? status
function Client:take_packet(packet)
    packet = packet or earshot.Packet()
    return outcome(C.earshot_take_packet(self.handle, packet), packet)
end

---The next update reads it. Safe for any bytes.
---@param bytes string
---@return true?, string? why, integer? status
function Client:give_packet(bytes)
    return outcome(C.earshot_give_packet(self.handle, bytes, #bytes), true)
end

---@param link table? an earshot.Link, or its fields
---@param token string?
---@return true?, string? why, integer? status
function Client:connect_link(link, token)
    return outcome(C.earshot_connect_link(self.handle, struct(earshot.Link, link), token), true)
end

---`table` is an EarshotTable. These give 0 and null where there is no such name; the text lasts until an update.
---@param table integer
---@param text string?
---@return integer
function Client:find_name(table, text)
    return C.earshot_find_name(self.handle, table, text)
end

---@param table integer
---@param name integer
---@return string?
function Client:name_text(table, name)
    return optional_text(C.earshot_name_text(self.handle, table, name))
end

---A player is not among its own actors.
---@param index integer
---@param actor earshot.Actor? to fill, in place of a new one
---@return earshot.Actor?, string? why, integer? status
function Client:actor_at(index, actor)
    actor = actor or earshot.Actor()
    return outcome(C.earshot_actor_at(self.handle, index, actor), actor)
end

---@param id integer
---@param actor earshot.Actor? to fill, in place of a new one
---@return earshot.Actor?, string? why, integer? status
function Client:get_actor(id, actor)
    actor = actor or earshot.Actor()
    return outcome(C.earshot_get_actor(self.handle, id, actor), actor)
end

---The same, with `at` and `facing` as they were `delay_s` ago, for smooth rendering: up to 0.2, and 0.1 suits most.
---@param id integer
---@param delay_s number
---@param actor earshot.Actor? to fill, in place of a new one
---@return earshot.Actor?, string? why, integer? status
function Client:get_actor_between(id, delay_s, actor)
    actor = actor or earshot.Actor()
    return outcome(C.earshot_get_actor_between(self.handle, id, delay_s, actor), actor)
end

---For a player, `listener` and `target` are EARSHOT_SELF.
---@param index integer
---@param hint earshot.Hint? to fill, in place of a new one
---@return earshot.Hint?, string? why, integer? status
function Client:hint_at(index, hint)
    hint = hint or earshot.Hint()
    return outcome(C.earshot_hint_at(self.handle, index, hint), hint)
end

---@param listener integer
---@param emitter integer
---@param hint earshot.Hint? to fill, in place of a new one
---@return earshot.Hint?, string? why, integer? status
function Client:get_hint(listener, emitter, hint)
    hint = hint or earshot.Hint()
    return outcome(C.earshot_get_hint(self.handle, listener, emitter, hint), hint)
end

---@param index integer
---@param meter earshot.Meter? to fill, in place of a new one
---@return earshot.Meter?, string? why, integer? status
function Client:meter_at(index, meter)
    meter = meter or earshot.Meter()
    return outcome(C.earshot_meter_at(self.handle, index, meter), meter)
end

---@param npc integer
---@param target integer
---@param meter earshot.Meter? to fill, in place of a new one
---@return earshot.Meter?, string? why, integer? status
function Client:get_meter(npc, target, meter)
    meter = meter or earshot.Meter()
    return outcome(C.earshot_get_meter(self.handle, npc, target, meter), meter)
end

---@param name integer
---@param door earshot.Door? to fill, in place of a new one
---@return earshot.Door?, string? why, integer? status
function Client:get_door(name, door)
    door = door or earshot.Door()
    return outcome(C.earshot_get_door(self.handle, name, door), door)
end

---@param table earshot.MixTable? to fill, in place of a new one
---@return earshot.MixTable?, string? why, integer? status
function Client:get_mix_table(table)
    table = table or earshot.MixTable()
    return outcome(C.earshot_get_mix_table(self.handle, table), table)
end

---@param name integer
---@param recipe earshot.Recipe? to fill, in place of a new one
---@return earshot.Recipe?, string? why, integer? status
function Client:get_recipe(name, recipe)
    recipe = recipe or earshot.Recipe()
    return outcome(C.earshot_get_recipe(self.handle, name, recipe), recipe)
end

---For hosts and observers.
---@param index integer
---@param belief earshot.Belief? to fill, in place of a new one
---@return earshot.Belief?, string? why, integer? status
function Client:belief_at(index, belief)
    belief = belief or earshot.Belief()
    return outcome(C.earshot_belief_at(self.handle, index, belief), belief)
end

---@param npc integer
---@param target integer
---@param belief earshot.Belief? to fill, in place of a new one
---@return earshot.Belief?, string? why, integer? status
function Client:get_belief(npc, target, belief)
    belief = belief or earshot.Belief()
    return outcome(C.earshot_get_belief(self.handle, npc, target, belief), belief)
end

---@param index integer
---@param intent earshot.Intent? to fill, in place of a new one
---@return earshot.Intent?, string? why, integer? status
function Client:intent_at(index, intent)
    intent = intent or earshot.Intent()
    return outcome(C.earshot_intent_at(self.handle, index, intent), intent)
end

---@param npc integer
---@param intent earshot.Intent? to fill, in place of a new one
---@return earshot.Intent?, string? why, integer? status
function Client:get_intent(npc, intent)
    intent = intent or earshot.Intent()
    return outcome(C.earshot_get_intent(self.handle, npc, intent), intent)
end

---@param index integer
---@param known earshot.Known? to fill, in place of a new one
---@return earshot.Known?, string? why, integer? status
function Client:known_at(index, known)
    known = known or earshot.Known()
    return outcome(C.earshot_known_at(self.handle, index, known), known)
end

---@param listener integer
---@param actor integer
---@param known earshot.Known? to fill, in place of a new one
---@return earshot.Known?, string? why, integer? status
function Client:get_known(listener, actor, known)
    known = known or earshot.Known()
    return outcome(C.earshot_get_known(self.handle, listener, actor, known), known)
end

---@param index integer
---@param known earshot.KnownDoor? to fill, in place of a new one
---@return earshot.KnownDoor?, string? why, integer? status
function Client:known_door_at(index, known)
    known = known or earshot.KnownDoor()
    return outcome(C.earshot_known_door_at(self.handle, index, known), known)
end

---@param listener integer
---@param door integer
---@param known earshot.KnownDoor? to fill, in place of a new one
---@return earshot.KnownDoor?, string? why, integer? status
function Client:get_known_door(listener, door, known)
    known = known or earshot.KnownDoor()
    return outcome(C.earshot_get_known_door(self.handle, listener, door, known), known)
end

---The names, recipes and mix table. Send them reliably to each player, and again after each EARSHOT_EVENT_CONNECTED.
---With EARSHOT_TOO_SMALL, `length` is the capacity that is needed; `bytes` may be null where `capacity` is 0.
---@return string?, string? why, integer? status
function Client:pack_tables()
    return written(function(bytes, capacity, length) return C.earshot_pack_tables(self.handle, bytes, capacity, length)
        end)
end

---Takes either kind. `now_s` is on the clock that you give to earshot_update().
---@param bytes string
---@param now_s number
---@return true?, string? why, integer? status
function Client:unpack(bytes, now_s)
    return outcome(C.earshot_unpack(self.handle, bytes, #bytes, now_s), true)
end

---Before the bake, to a level without a `path`. Three indices make a triangle, anticlockwise from its front; with null
---`indices`, three vertices do. `material` is one of the world's, or null for concrete. `part` is null for the fixed
---level, or else names one of the world's parts, in whose own coordinates the vertices then are.
---@param part string?
---@param material string?
---@param vertices (table|ffi.cdata*)? a list, or an array from ffi.new
---@param indices (table|ffi.cdata*)? a list, or an array from ffi.new
---@return true?, string? why, integer? status
function Level:add_triangles(part, material, vertices, indices)
    local vertices_array, vertices_count = array("EarshotVec3", vertices)
    local indices_array, indices_count = array("uint32_t", indices)
    local reason = earshot.Reason()
    return outcome(S.earshot_level_add_triangles(self.handle, part, material, vertices_array, vertices_count,
        indices_array, indices_count, reason), true, reason)
end

---In place of `path` or triangles: the contents of a baked level's file, as from a game's own archive.
---@param bytes string
---@return true?, string? why, integer? status
function Level:use_baked(bytes)
    return outcome(S.earshot_level_use_baked(self.handle, bytes, #bytes), true)
end

---Starts a thread that reads the world, and bakes whatever it finds neither in the cache nor in a baked level. Creating
---a server and waiting do this too, where you have not.
---@return true?, string? why, integer? status
function Level:bake()
    return outcome(S.earshot_level_bake(self.handle), true)
end

---Returns at once. Unless it has just become ready, the level then fails with EARSHOT_CANCELLED.
---@return true?, string? why, integer? status
function Level:cancel()
    return outcome(S.earshot_level_cancel(self.handle), true)
end

---Blocks until the level is ready or has failed, and says which.
---@return true?, string? why, integer? status
function Level:wait()
    local reason = earshot.Reason()
    return outcome(S.earshot_level_wait(self.handle, reason), true, reason)
end

---@param progress earshot.Progress? to fill, in place of a new one
---@return earshot.Progress?, string? why, integer? status
function Level:get_progress(progress)
    progress = progress or earshot.Progress()
    return outcome(S.earshot_level_get_progress(self.handle, progress), progress)
end

---What a designer should know about a level that is ready, or null past the last. It lasts as long as the level.
---@param index integer
---@return string?
function Level:warning_at(index)
    return optional_text(S.earshot_level_warning_at(self.handle, index))
end

---A world file that `earshot-server` and the `earshot` command take, for a level of `settings` and triangles. The
---triangles go beside it as OBJ: keep.json gets keep.obj, and keep.cell.obj for the part "cell".
---@param path string?
---@return true?, string? why, integer? status
function Level:write_world(path)
    local reason = earshot.Reason()
    return outcome(S.earshot_level_write_world(self.handle, path, reason), true, reason)
end

---One file with the settings, the triangles and the bakes, to ship with a game. It opens with no bake, on Linux and
---Windows, in this library and in `earshot-server`. Another version of Earshot bakes it again, with a warning.
---@param path string?
---@return true?, string? why, integer? status
function Level:write_baked(path)
    local reason = earshot.Reason()
    return outcome(S.earshot_level_write_baked(self.handle, path, reason), true, reason)
end

---Doors start as the world has them. `open` is from 0 to 1.
---@param door string?
---@param open number
---@return true?, string? why, integer? status
function Probe:set_door(door, open)
    return outcome(S.earshot_probe_set_door(self.handle, door, open), true)
end

---Sets the doors as a client of the same world knows them. Call it on the client's thread, after an update.
---@param client earshot.Client
---@return true?, string? why, integer? status
function Probe:follow(client)
    return outcome(S.earshot_probe_follow(self.handle, client.handle), true)
end

---The hint suits earshot_mix_voice() and the rest of mix.h. Its bucket is EARSHOT_BUCKET_NONE, and it names nobody.
---Gives EARSHOT_NOT_FOUND where even the straight line is out of range.
---@param query table? an earshot.ProbeQuery, or its fields
---@param hint earshot.Hint? to fill, in place of a new one
---@return earshot.Hint?, string? why, integer? status
function Probe:ask(query, hint)
    hint = hint or earshot.Hint()
    return outcome(S.earshot_probe_ask(self.handle, struct(earshot.ProbeQuery, query), hint), hint)
end

---@param def earshot.ServerDef? to fill, in place of a new one
---@return earshot.ServerDef?, string? why, integer? status
function earshot.server_defaults(def)
    def = def or earshot.ServerDef()
    return outcome(S.earshot_server_defaults(def), def)
end

---Reads what clients have sent, lets `elapsed_s` of the game's time pass, and runs the ticks that fall due. Of one
---step, at most a quarter of a second is simulated. Pass less for slow motion. To pause, pass 0, which keeps remote
---clients connected; with only local ones, you may as well not call it. Clients may update with any clock. Gives
---EARSHOT_SERVER_STOPPED once the server has stopped or has failed, and earshot_server_get_info() says why.
---@param elapsed_s number
---@return true?, string? why, integer? status
function Server:step(elapsed_s)
    return outcome(S.earshot_server_step(self.handle, elapsed_s), true)
end

---Starts the match afresh, as earshot_reset_match() does for a host. Clients come back by themselves.
---@return true?, string? why, integer? status
function Server:reset()
    return outcome(S.earshot_server_reset(self.handle), true)
end

---Ends the match for good, tells each client, and completes the recording. Carried packets can still be taken.
---@return true?, string? why, integer? status
function Server:stop()
    return outcome(S.earshot_server_stop(self.handle), true)
end

---@param info earshot.ServerInfo? to fill, in place of a new one
---@return earshot.ServerInfo?, string? why, integer? status
function Server:get_info(info)
    info = info or earshot.ServerInfo()
    return outcome(S.earshot_server_get_info(self.handle, info), info)
end

---As earshot_probe_ask(), of the match as it stands: with its doors, and the boxes and parts that have been placed
---since it began, which a probe knows nothing of. It changes nothing in the match.
---@param query table? an earshot.ProbeQuery, or its fields
---@param hint earshot.Hint? to fill, in place of a new one
---@return earshot.Hint?, string? why, integer? status
function Server:ask(query, hint)
    hint = hint or earshot.Hint()
    return outcome(S.earshot_server_ask(self.handle, struct(earshot.ProbeQuery, query), hint), hint)
end

---The whole match, with all that clients have flushed so far. The bytes open on any platform, in any later version, and
---after a patch of the world. With EARSHOT_TOO_SMALL, `length` is the capacity that is needed; `bytes` may be null
---where `capacity` is 0. Until the next step, a call with that capacity succeeds: if the match has outgrown it
---meanwhile, you get the save that was measured.
---@return string?, string? why, integer? status
function Server:save()
    local reason = earshot.Reason()
    return written(function(bytes, capacity, length) return S.earshot_server_save(self.handle, bytes, capacity, length,
        reason) end, reason)
end

---Replaces the match by a saved one. The level has to be ready. Safe for any bytes: those that are damaged, or of a
---newer version, give EARSHOT_BAD_DATA and change nothing. Each client gets EARSHOT_EVENT_RECONNECTING, and then
---EARSHOT_EVENT_CONNECTED with `loaded` 1; commands in between are lost. One with the role and the name that a client
---had in the save gets its actors and their ids back, and `resumed` 1, in a new process too. The match waits up to 2 s
---for them. A newcomer may take the place of one that is not back, where there is no other.
---@param bytes string
---@return true?, string? why, integer? status
function Server:load(bytes)
    local reason = earshot.Reason()
    return outcome(S.earshot_server_load(self.handle, bytes, #bytes, reason), true, reason)
end

---In this process, with no socket. It needs no token, takes the role in its options, and never times out. It is
---connected after three steps and updates, even paused ones. The call uses both the server and the client.
---@param server earshot.Server
---@return true?, string? why, integer? status
function Client:connect_local(server)
    return outcome(S.earshot_connect_local(self.handle, server.handle), true)
end

---Over UDP, for earshot_connect(). `address` is IPv4: null for this machine alone, or "0.0.0.0" for every network. A
---`port` of 0 lets the system choose. Without keys, anybody who can reach the port may join as a player.
---@param address string?
---@param port integer
---@return true?, string? why, integer? status
function Server:listen(address, port)
    local reason = earshot.Reason()
    return outcome(S.earshot_server_listen(self.handle, address, port, reason), true, reason)
end

---From now on, a client that is neither local nor granted needs a token from earshot_make_token(). `keys` is the text
---of a key file.
---@param keys string?
---@return true?, string? why, integer? status
function Server:set_keys(keys)
    local reason = earshot.Reason()
    return outcome(S.earshot_server_set_keys(self.handle, keys, reason), true, reason)
end

---Over the game's own transport, for earshot_connect_carried(). `peer` is your own number for the other end, such as
---its id on the platform. A grant says who that is, and fixes its role, team and name with no token; its `valid_s` and
---`match` are not read. A peer with the name of an earlier one replaces it, and gets its actors. With a null grant, the
---peer is treated as one that comes over UDP.
---@param peer (integer|ffi.cdata*)
---@param grant table? an earshot.Grant, or its fields
---@return true?, string? why, integer? status
function Server:add_peer(peer, grant)
    return outcome(S.earshot_server_add_peer(self.handle, peer, struct(earshot.Grant, grant)), true)
end

---When your transport has lost it. Unless it had disconnected, its actors wait 15 s for it to be added again.
---@param peer (integer|ffi.cdata*)
---@return true?, string? why, integer? status
function Server:remove_peer(peer)
    return outcome(S.earshot_server_remove_peer(self.handle, peer), true)
end

---The next step reads it. Safe for any bytes.
---@param peer (integer|ffi.cdata*)
---@param bytes string
---@return true?, string? why, integer? status
function Server:give_packet(peer, bytes)
    return outcome(S.earshot_server_give_packet(self.handle, peer, bytes, #bytes), true)
end

---The next packet for any peer, or EARSHOT_NOT_FOUND. After each step, take them all and send them.
---@param packet earshot.Packet? to fill, in place of a new one
---@return earshot.Packet?, string? why, integer? status
function Server:take_packet(packet)
    packet = packet or earshot.Packet()
    return outcome(S.earshot_server_take_packet(self.handle, packet), packet)
end

---Serves the inspector at http://127.0.0.1:PORT/, to this machine alone, from threads of its own. A `port` of 0 lets
---the system choose. Its page can make sounds and open doors, so keep it out of a game that you release.
---@param port integer
---@return true?, string? why, integer? status
function Server:open_inspector(port)
    local reason = earshot.Reason()
    return outcome(S.earshot_server_open_inspector(self.handle, port, reason), true, reason)
end

return earshot
