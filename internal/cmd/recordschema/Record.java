import com.fasterxml.jackson.databind.*;
import com.fasterxml.jackson.databind.deser.*;
import java.util.*;
import org.keycloak.provider.ProviderFactory;
import org.keycloak.representations.idm.*;
import org.keycloak.representations.userprofile.config.UPConfig;
import org.keycloak.util.JsonSerialization;

/** Prints what Keycloak's own JSON reader accepts in a realm, and the providers in its jars. */
public class Record {
    static final ObjectMapper mapper = JsonSerialization.mapper;
    static final DeserializationConfig config = mapper.getDeserializationConfig();
    static final DeserializationContext context =
        ((DefaultDeserializationContext) mapper.getDeserializationContext()).createDummyInstance(config);
    static final Map<String, Map<String, String>> classes = new TreeMap<>();

    static final Map<String, List<String>> FACTORIES = Map.of(
        "authenticator", List.of("authentication.AuthenticatorFactory", "authentication.ClientAuthenticatorFactory",
            "authentication.FormAuthenticatorFactory", "authentication.FormActionFactory"),
        "authorization policy", List.of("authorization.policy.provider.PolicyProviderFactory"),
        "client policy condition", List.of("services.clientpolicy.condition.ClientPolicyConditionProviderFactory"),
        "client policy executor", List.of("services.clientpolicy.executor.ClientPolicyExecutorProviderFactory"),
        "component", List.of("keys.KeyProviderFactory", "storage.UserStorageProviderFactory",
            "storage.ldap.mappers.LDAPStorageMapperFactory", "userprofile.UserProfileProviderFactory",
            "services.clientregistration.policy.ClientRegistrationPolicyFactory"),
        "identity provider", List.of("broker.provider.IdentityProviderFactory", "broker.social.SocialIdentityProviderFactory"),
        "identity provider mapper", List.of("broker.provider.IdentityProviderMapper"),
        "password policy", List.of("policy.PasswordPolicyProviderFactory"),
        "protocol", List.of("protocol.LoginProtocolFactory"),
        "protocol mapper", List.of("protocol.ProtocolMapper"));

    public static void main(String[] arguments) throws Exception {
        // The last three lie in a realm as raw JSON, which Keycloak reads later.
        for (Class<?> root : List.of(RealmRepresentation.class, UPConfig.class,
                ClientPoliciesRepresentation.class, ClientProfilesRepresentation.class)) {
            describe(mapper.constructType(root));
        }
        Map<String, String> providers = new TreeMap<>();
        for (var family : FACTORIES.entrySet()) {
            Set<String> ids = new TreeSet<>();
            for (String factory : family.getValue()) {
                for (Object found : ServiceLoader.load(Class.forName("org.keycloak." + factory))) {
                    ids.add(((ProviderFactory<?>) found).getId());
                }
            }
            providers.put(family.getKey(), String.join(" ", ids));
        }
        JsonNode builtIn = mapper.readTree(ClassLoader.getSystemResource("keycloak-default-client-profiles.json"));
        Set<String> profiles = new TreeSet<>();
        builtIn.get("profiles").forEach(profile -> profiles.add(profile.get("name").asText()));
        providers.put("client profile", String.join(" ", profiles));
        System.out.println(mapper.writerWithDefaultPrettyPrinter()
            .writeValueAsString(new TreeMap<>(Map.of("classes", classes, "providers", providers))));
    }

    static String describe(JavaType type) throws Exception {
        Class<?> raw = type.getRawClass();
        if (raw == String.class) return "string";
        if (raw == boolean.class || raw == Boolean.class) return "boolean";
        if (raw == int.class || raw == Integer.class) return "int";
        if (raw == long.class || raw == Long.class) return "long";
        if (type.isEnumType()) return "=" + String.join("|", constants(raw));
        if (type.isArrayType() || type.isCollectionLikeType()) return "[]" + describe(type.getContentType());
        if (type.isMapLikeType()) return "{}" + describe(type.getContentType());
        if (!(context.findRootValueDeserializer(type) instanceof BeanDeserializerBase bean)) return "any";
        String name = raw.getSimpleName().replace("Representation", "");
        if (!classes.containsKey(name)) {
            Map<String, String> fields = new TreeMap<>();
            classes.put(name, fields);
            addFields(fields, bean, config.introspect(type));
        }
        return name;
    }

    static void addFields(Map<String, String> fields, BeanDeserializerBase bean, BeanDescription description) throws Exception {
        var ignorals = config.getDefaultPropertyIgnorals(description.getBeanClass(), description.getClassInfo());
        if (description.findAnySetterAccessor() != null || ignorals != null && ignorals.getIgnoreUnknown()) fields.put("*", "any");
        if (bean.getValueInstantiator().canCreateFromString()) fields.put("(text)", "string");
        // Jackson skips, without complaint, what is marked as ignored.
        for (String ignored : ignorable(bean)) fields.put(ignored, "any");
        for (var properties = bean.properties(); properties.hasNext(); ) {
            SettableBeanProperty property = properties.next();
            boolean custom = property.getAnnotation(com.fasterxml.jackson.databind.annotation.JsonDeserialize.class) != null
                && config.getAnnotationIntrospector().findDeserializer(property.getMember()) != null;
            String type = custom ? "any" : describe(property.getType());
            fields.put(property.getName(), type);
            for (PropertyName alias : property.findAliases(config)) fields.put(alias.getSimpleName(), type);
        }
    }

    @SuppressWarnings("unchecked")
    static Set<String> ignorable(BeanDeserializerBase bean) throws ReflectiveOperationException {
        var field = BeanDeserializerBase.class.getDeclaredField("_ignorableProps");
        field.setAccessible(true);
        return Objects.requireNonNullElse((Set<String>) field.get(bean), Set.of());
    }

    static List<String> constants(Class<?> enumeration) {
        return Arrays.stream(enumeration.getEnumConstants()).map(constant -> mapper.convertValue(constant, String.class)).toList();
    }
}
