/* Stands in for picture_png.c. */
#include "space/picture.h"

bool picture_read_png(const PictureFile *file, Picture *picture, Error *error) {
    (void)picture;
    return fail_at(error, (Location){.file = file->path},
                   "this build of Throng has no libpng; save the picture as PGM");
}
