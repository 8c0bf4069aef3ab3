#include "studies/study_spec.h"

#include "evaluation/evaluate.h"

#include <algorithm>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t mostPoints = 1000;

/// Reads an object's keys, and refuses those that it is not told of.
class Fields {
public:
    Fields(const Json& object, std::string what, const std::vector<std::string>& keys)
        : object_(object), what_(std::move(what)) {
        if (!object.is_object()) {
            throw UsageError(what_ + " must be a JSON object");
        }
        for (const auto& item : object.items()) {
            if (std::ranges::count(keys, item.key()) == 0) {
                throw UsageError(concat(what_, " has no key \"", item.key(), "\"; its keys are ", join(keys, ", ")));
            }
        }
    }

    template <typename Value>
    Value get(const std::string& key, Value otherwise) const {
        const Json value = object_.value(key, Json(otherwise));
        if (value.type() != Json(otherwise).type() &&
            !(value.is_number_integer() && std::is_same_v<Value, std::int64_t>)) {
            throw UsageError(concat('"', key, "\" of ", what_, " must be a JSON ", Json(otherwise).type_name(),
                                    ", not ", value.dump().substr(0, 60)));
        }
        try {
            return value.get<Value>();
        } catch (const Json::exception& failure) {
            throw UsageError(concat('"', key, "\" of ", what_, ": ", describe(failure)));
        }
    }
    std::string text(const std::string& key, const std::string& otherwise = "") const { return get(key, otherwise); }
    std::int64_t number(const std::string& key, std::int64_t otherwise, std::int64_t least, std::int64_t most) const {
        const auto value = get(key, otherwise);
        if (value < least || value > most) {
            throw UsageError(concat('"', key, "\" must be from ", least, " to ", most));
        }
        return value;
    }

private:
    const Json& object_;
    std::string what_;
};

Json checkedSettings(Json settings) {
    if (!settings.is_object()) {
        throw UsageError("settings must be a JSON object, not " + settings.dump().substr(0, 60));
    }
    for (const char* key : {"method", "seed", "device"}) {
        if (settings.contains(key)) {
            throw UsageError(concat("a study chooses \"", key,
                                    "\" by \"methods\", \"replicates\" and its runner, and not among its settings"));
        }
    }
    settingsFromJson(settings);
    return settings;
}

SeriesSpec parseSeries(const Json& json, const fs::path& folder) {
    const Json object = json.is_string() ? Json{{"method", json}} : json;
    const Fields fields(object, "a method",
                        {"method", "label", "control", "of", "after", "settings", "answers", "decoding", "pool"});
    SeriesSpec series{methodNamed(fields.text("method")).name, "", fields.text("control"), fields.text("of"),
                      checkedSettings(fields.get("settings", Json::object()))};
    if (!methodNamed(series.method).trains() && !series.control.empty()) {
        throw UsageError(concat("the control ", series.control, " does not apply to ", series.method));
    }
    if ((methodNamed(series.method).kind == MethodKind::Imported) == fields.text("answers").empty()) {
        throw UsageError(R"(the method imported, and no other, takes its file as "answers")");
    }
    if (!fields.text("answers").empty()) {
        series.settings["model"] = fs::absolute(folder / fields.text("answers")).lexically_normal().string();
    }
    series.decoding = {decodingNamed(fields.text("decoding", "plain")),
                       static_cast<std::size_t>(fields.number("pool", usualPool, 1, largestPool))};
    if (object.contains("pool") && !hasPool(series.decoding.decoding)) {
        throw UsageError("\"pool\" is for the decodings checked and reranked");
    }
    const bool isEqualSteps = controlNamed(series.control) == Control::EqualSteps;
    if (!series.of.empty() && !isEqualSteps && !methodNamed(series.method).freezesEncoder) {
        throw UsageError("\"of\" is for a probe or for the equal-steps control, and not for " + series.method);
    }
    const std::string usual =
        concat(series.method, series.control.empty() ? "" : ", ", series.control, series.of.empty() ? "" : " of ",
               series.of, object.contains("decoding") ? ", " + nameOf(series.decoding.decoding) : "");
    series.label = fields.text("label", usual);
    if (!series.of.empty() && (methodNamed(series.of).freezesEncoder || !methodNamed(series.of).trains())) {
        throw UsageError("\"of\" must name a method that trains the encoder");
    }
    series.after = fields.text("after");
    const Method& method = methodNamed(series.method);
    if (!series.after.empty() && (isEqualSteps || !method.trains() || !series.of.empty())) {
        throw UsageError(R"("after" is for a method that trains, and goes with neither "of" nor equal-steps)");
    }
    series.of = series.of.empty() && !isEqualSteps ? "text" : series.of;
    return series;
}

/// An equal-steps control that names no method stands for one control for each supervised method of the study.
void addControlForEachMethod(std::vector<SeriesSpec>& series) {
    const std::vector<SeriesSpec> written = std::exchange(series, {});
    const auto has = [&](const auto& holds) { return std::ranges::any_of(written, holds); };
    for (const SeriesSpec& one : written) {
        if (controlNamed(one.control) != Control::EqualSteps || !one.of.empty()) {
            series.push_back(one);
            continue;
        }
        series.emplace_back(one).of = "auxiliary";
        for (const Method& method : methods()) {
            const bool isStudied = has([&](const SeriesSpec& other) { return other.method == method.name; });
            const bool hasControl =
                has([&](const SeriesSpec& other) { return other.control == one.control && other.of == method.name; });
            if (method.name != "auxiliary" && method.trains() && method.teachesText() &&
                method.stateTerm() != nullptr && isStudied && !hasControl) {
                series.push_back(
                    {one.method, concat(one.label, " of ", method.name), one.control, method.name, one.settings});
            }
        }
    }
}

/// An object gives every combination of its lists' values; a list gives the points themselves.
std::vector<Json> parsePoints(const Json& vary) {
    std::vector<Json> points{Json::object()};
    if (vary.is_array() && !vary.empty()) {
        points.clear();
        std::ranges::transform(vary, std::back_inserter(points), checkedSettings);
        return points;
    }
    for (const auto& item : vary.items()) {
        if (!item.value().is_array() || item.value().empty() || points.size() * item.value().size() > mostPoints) {
            throw UsageError(concat("\"vary\" must give each setting a list of values, with at most ", mostPoints,
                                    " combinations; see \"", item.key(), '"'));
        }
        for (Json point : std::exchange(points, {})) {
            for (const Json& value : item.value()) {
                point[item.key()] = value;
                points.push_back(checkedSettings(point));
            }
        }
    }
    return points;
}

FigureSpec parseFigure(const Json& json, const std::vector<SeriesSpec>& series) {
    const Fields fields(json, "a figure", {"title", "metric", "series", "shade-gap", "over-operations"});
    FigureSpec figure{fields.text("title"), fields.text("metric"), fields.get("series", std::vector<std::string>()),
                      fields.get("shade-gap", false), fields.get("over-operations", false)};
    if (figure.isOverOperations && figure.metric != metric_name::entityAccuracy) {
        throw UsageError("only a figure of entity_accuracy can be over-operations");
    }
    requireMetricNames({figure.metric});
    for (const std::string& label : figure.series) {
        if (std::ranges::count(series, label, &SeriesSpec::label) == 0) {
            throw UsageError(concat("a figure shows \"", label, "\", but no method has that label"));
        }
    }
    return figure;
}

} // namespace

const std::vector<std::string>& keepNames() {
    static const std::vector<std::string> names{"all", "first-replicate", "none", "last-point"};
    return names;
}

Keep keepNamed(const std::string& name) {
    const auto found = std::ranges::find(keepNames(), name);
    if (found == keepNames().end()) {
        throw UsageError(concat("keep must be one of ", join(keepNames(), ", "), ", not \"", name, '"'));
    }
    return static_cast<Keep>(found - keepNames().begin());
}

StudySpec parseStudySpec(const Json& json, const fs::path& folder) {
    const Fields fields(json, "a study", {"name",    "title",         "note",       "corpus",   "dev",
                                          "test",    "world",         "model",      "recipe",   "methods",
                                          "vary",    "replicates",    "first-seed", "settings", "method-settings",
                                          "metrics", "test-examples", "figures",    "keep",     "diagnose"});
    const auto path = [&](const char* key) {
        return fields.text(key).empty() ? fs::path() : folder / fields.text(key);
    };
    StudySpec spec{.name = fields.text("name"),
                   .title = fields.text("title"),
                   .note = fields.text("note"),
                   .train = path("corpus"),
                   .dev = path("dev"),
                   .test = path("test"),
                   .model = fields.text("model", tinyModel),
                   .recipe = fields.text("recipe"),
                   .replicates = fields.number("replicates", 1, 1, 100),
                   .firstSeed = fields.number("first-seed", 1, 0, 4'000'000'000),
                   .testExamples = fields.number("test-examples", 0, 0, 1'000'000'000),
                   .points = parsePoints(json.value("vary", Json::object())),
                   .settings = checkedSettings(fields.get("settings", Json::object())),
                   .metrics = fields.get("metrics", std::vector<std::string>()),
                   .keep = keepNamed(fields.text("keep", "all")),
                   .diagnose = fields.get("diagnose", false)};
    if (std::error_code ignored; !isTiny(spec.model) && fs::is_directory(folder / spec.model, ignored)) {
        spec.model = fs::canonical(folder / spec.model).string();
    }
    if (const std::string world = fields.text("world"); !world.empty()) {
        spec.world = openWorldOfTranscripts(fs::exists(folder / world) ? (folder / world).string() : world);
    }
    requireMetricNames(spec.metrics);
    spec.methodSettings = fields.get("method-settings", Json::object());
    for (const auto& item : spec.methodSettings.items()) {
        methodNamed(item.key());
        checkedSettings(item.value());
    }
    for (const Json& method : fields.get("methods", Json::array())) {
        SeriesSpec series = parseSeries(method, folder);
        const auto earlier = std::ranges::find(spec.series, series.after, &SeriesSpec::label);
        if (!series.after.empty() && (earlier == spec.series.end() || !methodNamed(earlier->method).trains())) {
            throw UsageError(concat('"', series.label, "\" is to go on after \"", series.after,
                                    "\", but no earlier method that trains has that label"));
        }
        spec.series.push_back(std::move(series));
    }
    addControlForEachMethod(spec.series);
    for (const SeriesSpec& series : spec.series) {
        if (std::ranges::count(spec.series, series.label, &SeriesSpec::label) > 1) {
            throw UsageError(concat("two methods have the label \"", series.label, "\"; give one another"));
        }
    }
    if (spec.series.empty()) {
        throw UsageError("a study needs a list of \"methods\"");
    }
    for (const Json& figure : fields.get("figures", Json::array())) {
        spec.figures.push_back(parseFigure(figure, spec.series));
    }
    spec.origin.spec = json;
    for (const char* key : {"corpus", "dev", "test", "world"}) {
        spec.origin.spec.erase(key);
    }
    return spec;
}

StudySpec readStudySpec(const fs::path& file) {
    try {
        StudySpec spec = parseStudySpec(readJsonFile(file), file.parent_path());
        spec.name = spec.name.empty() ? file.stem().string() : spec.name;
        return spec;
    } catch (const UsageError& failure) {
        throw FileError(file, failure.what());
    }
}

} // namespace statelens
