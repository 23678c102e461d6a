/** Finds the parts of URLs. Start at {@link urlslice.Url}, or at {@link urlslice.Plan} for options. */
package urlslice;
