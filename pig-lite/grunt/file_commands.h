#pragma once

#include "pig-lite/parser/syntax.h"

namespace sengi::pig {

class Interpreter;

namespace command {

Result<> Cat(Interpreter& pig, const syntax::Command& command);
Result<> Cd(Interpreter& pig, const syntax::Command& command);
Result<> Pwd(Interpreter& pig, const syntax::Command& command);
Result<> Ls(Interpreter& pig, const syntax::Command& command);
Result<> Mkdir(Interpreter& pig, const syntax::Command& command);
Result<> Mv(Interpreter& pig, const syntax::Command& command);
// rm and rmf.
Result<> Remove(Interpreter& pig, const syntax::Command& command);
// cp, copyFromLocal and copyToLocal.
Result<> Copy(Interpreter& pig, const syntax::Command& command);
Result<> Fs(Interpreter& pig, const syntax::Command& command);
Result<> Sh(Interpreter& pig, const syntax::Command& command);

}  // namespace command
}  // namespace sengi::pig
