#pragma once

#include "text/chat/template_syntax.h"

namespace statelens::jinja {

/// `variables` is an object. Throws an Error that names what the template raises, or what is not implemented.
std::string render(const Template& statements, Json variables);

} // namespace statelens::jinja
