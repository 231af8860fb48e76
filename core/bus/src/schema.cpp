#include <evscope/schema.hpp>

namespace evscope {

const FieldType& message_schema() {
    static const FieldType schema{
        .kind = FieldKind::structure,
        .members = {{.name = "text", .kind = FieldKind::text},
                    {.name = "args", .kind = FieldKind::list, .members = {{.kind = FieldKind::any}}}}};
    return schema;
}

} // namespace evscope
