/** What joins the other packages to the native library. This is no API. */
package urlslice.internal;
