/* A field's measures, all from one pass. */
#include "base/exact_sum.h"
#include "fields/kernels.h"

static const FieldSummary *summary_of(const Measure *measure) {
    static FieldSummarize *const summarize[] = {SIMD_ADDRESSES(field_summarize)};
    Field *field = measure->owner->self;
    FieldSummary *whole = &field->summary;
    if (field->is_summarized) return whole;
    *whole = (FieldSummary){.least = NAN, .greatest = NAN};
    ExactSum sum = {0};
    for (int y = 0; y < field->grid.count[1]; y++) {
        FieldSummary row = summarize[field->stage->simd](field_row(field, y), field->grid.count[0]);
        if (!row.count) continue;
        exact_sum_add(&sum, row.sum);
        whole->least = fmin(whole->least, row.least + 0.0); /* which of two zeros is less must not show */
        whole->greatest = fmax(whole->greatest, row.greatest + 0.0);
        whole->count += row.count;
    }
    whole->sum = exact_sum_value(&sum);
    field->is_summarized = true;
    return whole;
}

static bool mean(const Measure *measure, double *value, Error *error UNUSED) {
    const FieldSummary *summary = summary_of(measure);
    *value = summary->count ? summary->sum / (double)summary->count : NAN;
    return true;
}

static bool least(const Measure *measure, double *value, Error *error UNUSED) {
    *value = summary_of(measure)->least;
    return true;
}

static bool greatest(const Measure *measure, double *value, Error *error UNUSED) {
    *value = summary_of(measure)->greatest;
    return true;
}

static bool total(const Measure *measure, double *value, Error *error UNUSED) {
    *value = summary_of(measure)->sum * field_cell_area(measure->owner->self);
    return true;
}

static bool can_change(const Measure *measure) { return !((const Field *)measure->owner->self)->is_distance; }

const MeasureKind field_measures[] = {
    {"mean", "The mean of a field's open cells.", mean, can_change},
    {"min", "The least value among a field's open cells.", least},
    {"max", "The greatest value among a field's open cells.", greatest, can_change},
    {"total", "A field's integral: the sum of its open cells, times the area of one.", total},
    {0},
};
