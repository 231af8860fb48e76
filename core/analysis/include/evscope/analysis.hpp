// Every answer that can be worked out from a model. Each comes as a Job, for a window, and as a plain function.
#pragma once

#include <evscope/advisor.hpp>
#include <evscope/causes.hpp>
#include <evscope/check.hpp>
#include <evscope/diff.hpp>
#include <evscope/problems.hpp>
#include <evscope/why_late.hpp>
#include <evscope/why_not.hpp>
