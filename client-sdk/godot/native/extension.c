// Registers the extension's one class, EarshotNative, with a method for each function of the SDK.
#include "godot.h"

#ifdef _WIN32
#define ENTRY __declspec(dllexport)
#else
#define ENTRY __attribute__((visibility("default")))
#endif

typedef void AnyFunction(void);

Godot godot;

static GDExtensionObjectPtr create_instance(void *user, GDExtensionBool notify)
{
    (void)user, (void)notify;
    static const GDExtensionInstanceBindingCallbacks NO_CALLBACKS;
    GDExtensionObjectPtr object = godot.classdb_construct_object(&godot.base_name);
    Handle *handle = godot.mem_alloc(sizeof *handle);
    *handle = (Handle){0};
    godot.variant_new_nil(&handle->log);
    godot.object_set_instance(object, &godot.class_name, handle);
    godot.object_set_instance_binding(object, godot.library, handle, &NO_CALLBACKS);
    return object;
}

static void free_instance(void *user, GDExtensionClassInstancePtr instance)
{
    (void)user;
    handle_close(instance);
    godot.mem_free(instance);
}

static void run_method(void *method, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr *arguments,
                       GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    error->error = GDEXTENSION_CALL_OK;
    ((const Method *)method)->run(&(Call){instance, arguments, count, result, error});
}

static void register_methods(const Method *methods)
{
    for (const Method *method = methods; method->name; method++) {
        GodotText name;
        godot.string_name_new_with_latin1_chars(&name, method->name, false);
        GDExtensionClassMethodInfo info = {
            .name = &name,
            .method_userdata = (void *)method,
            .call_func = run_method,
            .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
        };
        godot.classdb_register_extension_class_method(godot.library, &godot.class_name, &info);
        godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(&name);
    }
}

static void initialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) {
        return;
    }
    godot.string_name_new_with_latin1_chars(&godot.class_name, "EarshotNative", true);
    godot.string_name_new_with_latin1_chars(&godot.base_name, "RefCounted", true);
    godot.string_name_new_with_latin1_chars(&godot.size_name, "size", true);
    godot.string_name_new_with_latin1_chars(&godot.call_name, "call", true);
    GDExtensionClassCreationInfo5 info = {
        .is_exposed = true, .create_instance_func = create_instance, .free_instance_func = free_instance};
    godot.classdb_register_extension_class5(godot.library, &godot.class_name, &godot.base_name, &info);
    register_methods(HANDLE_METHODS);
    register_methods(SDK_METHODS);
}

static void deinitialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        godot.classdb_unregister_extension_class(godot.library, &godot.class_name);
    }
}

ENTRY GDExtensionBool earshot_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                         GDExtensionInitialization *initialization);

GDExtensionBool earshot_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                   GDExtensionInitialization *initialization)
{
    bool found_all = true;
#define GODOT_FIND(type, name) \
    found_all &= (godot.name = (GDExtensionInterface##type)(AnyFunction *)find(#name)) != NULL;
    GODOT_FUNCTIONS(GODOT_FIND)
    godot.library = library;
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return found_all;
}
